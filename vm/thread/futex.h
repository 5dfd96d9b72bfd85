#pragma once

#include <atomic>
#include <cstdint>

namespace siphon {

using FutexWord = std::atomic<uint32_t>;

/// When a wait gives up.
struct Deadline {
  static constexpr int64_t kNever = INT64_MAX;

  /// Both saturate at never.
  static Deadline afterNanos(int64_t nanos);
  static Deadline afterMillis(int64_t millis);
  static Deadline atEpochMillis(int64_t millis);

  bool hasPassed() const;

  int64_t nanos = kNever;
  bool onWallClock = false;
};

/// Sleeps if the word still holds `expected`. May return for no reason.
void futexWait(FutexWord& word, uint32_t expected, Deadline deadline = {});
/// Does not touch the word, so its memory may have been freed.
void futexWake(FutexWord* word, int threads = INT32_MAX);

/// Tries `done` for the few microseconds that sleeping and waking would cost. Returns whether it held.
template <typename Condition>
bool spinUntil(Condition done) {
  constexpr int kTries = 128;
  for (int i = 0; i < kTries; i++) {
    if (done()) return true;
    __builtin_ia32_pause();
  }
  return false;
}

/// A permit that any thread can give and one thread waits for. Permits do not add up.
class WakeSignal {
 public:
  void give() {
    if (FutexWord* sleeper = giveQuietly()) futexWake(sleeper);
  }
  /// The first half of give(): returns the word to wake, if the thread sleeps.
  FutexWord* giveQuietly() { return word_.exchange(kGiven) == kSleeping ? &word_ : nullptr; }
  bool take() { return word_.load(std::memory_order_relaxed) == kGiven && word_.exchange(kEmpty) == kGiven; }
  /// Takes the permit, sleeping until there is one or until the deadline.
  void await(Deadline deadline);

 private:
  static constexpr uint32_t kEmpty = 0;
  static constexpr uint32_t kGiven = 1;
  static constexpr uint32_t kSleeping = 2;

  FutexWord word_ = kEmpty;
};

}  // namespace siphon
