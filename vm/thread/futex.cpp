#include "vm/thread/futex.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "vm/base/clock.h"

namespace siphon {
namespace {

int64_t millisToNanos(int64_t millis) {
  return millis < Deadline::kNever / kNanosPerMilli ? millis * kNanosPerMilli : Deadline::kNever;
}

}  // namespace

Deadline Deadline::afterNanos(int64_t nanos) {
  int64_t now = monotonicNanos();
  return {nanos < kNever - now ? now + nanos : kNever};
}

Deadline Deadline::afterMillis(int64_t millis) { return afterNanos(millisToNanos(millis)); }

Deadline Deadline::atEpochMillis(int64_t millis) { return {millisToNanos(millis), true}; }

bool Deadline::hasPassed() const {
  return nanos != kNever && readClockNanos(onWallClock ? CLOCK_REALTIME : CLOCK_MONOTONIC) >= nanos;
}

void futexWait(FutexWord& word, uint32_t expected, Deadline deadline) {
  timespec time{deadline.nanos / kNanosPerSecond, deadline.nanos % kNanosPerSecond};
  int operation = FUTEX_WAIT_BITSET_PRIVATE | (deadline.onWallClock ? FUTEX_CLOCK_REALTIME : 0);
  syscall(SYS_futex, &word, operation, expected, deadline.nanos == Deadline::kNever ? nullptr : &time, nullptr,
          FUTEX_BITSET_MATCH_ANY);
}

void futexWake(FutexWord* word, int threads) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, threads); }

void WakeSignal::await(Deadline deadline) {
  if (uint32_t expected = kEmpty; word_.compare_exchange_strong(expected, kSleeping)) {
    do {
      futexWait(word_, kSleeping, deadline);
    } while (word_.load() == kSleeping && !deadline.hasPassed());
  }
  word_.exchange(kEmpty);
}

}  // namespace siphon
