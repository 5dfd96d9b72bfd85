#pragma once

#include "vm/jit/routines/routine.h"

// The middle of a Base64 text: whole groups of three bytes and four digits, with no padding or line ends.
namespace siphon::jit::routines {

int32_t encodeBase64(const Array* bytes, int32_t from, int32_t end, Array* digits, int32_t to, int32_t isUrl);
/// Stops before the first group that holds anything but digits, and returns how many bytes it has written.
int32_t decodeBase64(const Array* digits, int32_t from, int32_t end, Array* bytes, int32_t to, int32_t isUrl);

}  // namespace siphon::jit::routines
