#pragma once

#include <cstdint>

#include "vm/thread/physical_frame.h"

// A call path is a 64-bit fingerprint, never 0, of the calls that a frame is in. Equal paths mean equal stack traces
// until the next collection, which can free code and methods for others to take their addresses.
//
// Compiled code may *track* its path: it keeps that in slot 0 of its frame, or 0 while it is unknown. On entry it
// extends the path of a caller that tracks its own, so a chain of such frames needs no walk of the stack.
namespace siphon::call_path {

/// The instruction that follows each call in tracking code, and no other: a four-byte nop with an unusual displacement.
inline constexpr uint32_t kMarker = 0x5A401F0F;
/// Odd, so that every factor is. It is large, because the products of small factors coincide.
inline constexpr int32_t kLeastFactor = 0x61C88647;

/// The path with one more step, such as a return address. Keeps 0, and gives 0 for no other path. A rotation would
/// not do for the swap: that is nearly a multiplication itself, so steps could trade places.
constexpr uint64_t extend(uint64_t path, uint32_t step) {
  return __builtin_bswap64(path) * (2 * uint64_t{step} + kLeastFactor);
}

/// Of a frame that is called from the one at `caller`. Tells the tracking frames on its way their own.
uint64_t find(FrameAnchor caller);
/// Whether a frame that is in a call of a method tracks its path.
bool isTracking(const PhysicalFrame& frame);

}  // namespace siphon::call_path
