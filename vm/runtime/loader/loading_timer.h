#pragma once

#include "vm/base/statistics.h"

namespace siphon {

/// Counts the time for which it exists as class loading. Scopes nest, and only a thread's outermost one counts.
class LoadingTimer {
 public:
  LoadingTimer() {
    if (depth_++ == 0) start_ = monotonicNanos();
  }
  LoadingTimer(const LoadingTimer&) = delete;
  ~LoadingTimer() {
    if (--depth_ == 0) statistics.classLoadingNanos += monotonicNanos() - start_;
  }

 private:
  static inline thread_local int depth_ = 0;

  int64_t start_ = 0;
};

}  // namespace siphon
