#pragma once

#include "vm/runtime/failed_check.h"

namespace siphon::jit::runtime {

// An exception's key among the RecentExceptions is the sum of its frame's call path, the return address of its call of
// makeException(), and a multiple of the operands that decide its message. Those of a range check, with the index in
// the low half and plus 1, are multiplied by RecentExceptions::rangeSpread, and the first of another check by
// kOperandSpread.

inline constexpr int32_t kOperandSpread = 0x61C88647;
static_assert(kOperandSpread > kCodePlacement.limit - kCodePlacement.preferred,
              "an operand could pass for another site");

/// A cast's second operand is always the same.
constexpr bool keysByFirstOperand(Failure failure) {
  return failure == Failure::kNegativeLength || failure == Failure::kClassCast || failure == Failure::kArrayStore;
}

/// Returns the exception for a FailedCheck, without throwing it. Throws what keeps it from that.
Value makeException(Thread& thread, Value first, Value second, Value failure);

}  // namespace siphon::jit::runtime
