#pragma once

#include <cstdint>
#include <ctime>

namespace siphon {

inline constexpr int64_t kNanosPerMilli = 1'000'000;
inline constexpr int64_t kNanosPerSecond = 1'000'000'000;

inline int64_t readClockNanos(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return now.tv_sec * kNanosPerSecond + now.tv_nsec;
}

inline int64_t monotonicNanos() { return readClockNanos(CLOCK_MONOTONIC); }
inline int64_t wallClockMillis() { return readClockNanos(CLOCK_REALTIME) / kNanosPerMilli; }

/// A signal may end it early.
inline void sleepNanos(int64_t nanos) {
  const timespec pause{nanos / kNanosPerSecond, nanos % kNanosPerSecond};
  nanosleep(&pause, nullptr);
}

}  // namespace siphon
