#pragma once

#include "vm/runtime/failed_check.h"

namespace siphon::jit::runtime {

// An exception's key among the RecentExceptions is the sum of its frame's call path, the return address of its call of
// makeException() and, if that decides its message, its first operand times kOperandSpread.

/// More than any two addresses in one method differ by.
inline constexpr int32_t kOperandSpread = 0x61C88647;

/// A cast's second operand is always the same, and the message of a range check is deferred.
constexpr bool keysByOperand(Failure failure) {
  return failure == Failure::kNegativeLength || failure == Failure::kClassCast || failure == Failure::kArrayStore;
}

/// Returns the exception for a FailedCheck, without throwing it. Throws what keeps it from that.
Value makeException(Thread& thread, Value first, Value second, Value failure);

}  // namespace siphon::jit::runtime
