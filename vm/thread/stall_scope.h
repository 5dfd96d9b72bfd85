#pragma once

#include "vm/base/clock.h"
#include "vm/thread/thread.h"

namespace siphon {

/// Shows a thread as held up, in its status and its totals. It is running at both ends.
class StallScope {
 public:
  StallScope(Thread& thread, ThreadStatus status)
      : thread_(thread), totals_(status == ThreadStatus::kBlockedOnMonitor ? thread.blocked : thread.waited) {
    totals_.count.fetch_add(1, std::memory_order_relaxed);
    thread.setStatus(status);
  }
  StallScope(const StallScope&) = delete;
  ~StallScope() {
    totals_.nanos.fetch_add(monotonicNanos() - startNanos_, std::memory_order_relaxed);
    thread_.setStatus(ThreadStatus::kRunnable);
  }

 private:
  Thread& thread_;
  StallTotals& totals_;
  int64_t startNanos_ = monotonicNanos();
};

}  // namespace siphon
