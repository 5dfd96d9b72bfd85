#pragma once

#include "vm/jit/routines/routine.h"

// BigInteger's inner loops, on GMP. A magnitude is the first so many ints of an array, highest first.
namespace siphon::jit::routines {

bool hasGmp();
int32_t multiplyMagnitudes(const Array* x, int32_t xLength, const Array* y, int32_t yLength, Array* product);
/// a * b / 2^(32 * length) modulo n, where `inverse` is -1 / n modulo 2^64.
int32_t montgomeryMultiply(const Array* a, const Array* b, const Array* n, int32_t length, int64_t inverse,
                           Array* product);

}  // namespace siphon::jit::routines
