// Every wait of the tools has a limit.
#pragma once

#include <time.h>

#include <algorithm>

namespace siphon::tools {

inline double secondsOn(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

inline timespec toTimespec(double seconds) {
  auto whole = static_cast<time_t>(seconds);
  return {whole, static_cast<long>((seconds - static_cast<double>(whole)) * 1e9)};
}

class Deadline {
 public:
  explicit Deadline(double seconds) : end_(secondsOn(CLOCK_MONOTONIC) + seconds) {}

  double secondsLeft() const { return std::max(end_ - secondsOn(CLOCK_MONOTONIC), 0.0); }

  /// Sleeps before the next try, each time a little longer. Returns false, at once, when the time is up.
  bool pause() {
    if (secondsLeft() == 0) return false;
    timespec length = toTimespec(std::min(pauseSeconds_, secondsLeft()));
    nanosleep(&length, nullptr);
    pauseSeconds_ = std::min(pauseSeconds_ * 1.3, 0.05);
    return true;
  }

 private:
  double end_;
  double pauseSeconds_ = 0.0002;
};

}  // namespace siphon::tools
