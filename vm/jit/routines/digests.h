#pragma once

#include "vm/jit/routines/routine.h"

// Hashes from Nettle, which chooses the best instructions for the processor.
namespace siphon::jit::routines {

bool hasNettle();
/// Takes the blocks that begin from `from` to `last` into the `state` of a digest of sun.security.provider.
int32_t digestBlocks(Object* digest, const Array* bytes, int32_t from, int32_t last);
int32_t digestBlock(Object* digest, const Array* bytes, int32_t from);

}  // namespace siphon::jit::routines
