#pragma once

#include <cstdint>

#include "vm/thread/thread.h"

// Sleeping and waking. An interrupt itself is the field java.lang.Thread.interrupted, which Java code sets.
namespace siphon {

/// As Unsafe.park: `time` is an epoch millisecond if `absolute`, else nanoseconds, with 0 for no limit.
void park(Thread& thread, bool absolute, int64_t time);
/// As Unsafe.unpark. The target may have detached.
void unpark(Thread& target);
/// False if it was interrupted, which it has cleared.
bool sleepMillis(Thread& thread, int64_t millis);
/// Ends the target's park, sleep or wait, so that it sees its interrupt. The caller keeps it from detaching.
void wakeForInterrupt(Thread& target);

}  // namespace siphon
