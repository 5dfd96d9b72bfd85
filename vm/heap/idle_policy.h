#pragma once

#include <algorithm>
#include <cstdint>

#include "vm/base/bits.h"
#include "vm/base/flags.h"

namespace siphon {

/// The process and its heap at one moment.
struct ActivitySample {
  int64_t nanos;
  /// Of all threads.
  int64_t processorNanos;
  uint64_t collections;
  size_t heapUsed;
};

enum class IdleStep : uint8_t { kNothing, kReleaseFreePages, kCollect };

/// When a program that has gone quiet gives memory back. It is shown a sample every IdleMemoryDelay.
class IdlePolicy {
 public:
  IdlePolicy(const Flags& settings, const ActivitySample& first) : settings_(settings), last_(first) {}

  IdleStep next(const ActivitySample& now) {
    const bool isQuiet =
        (now.processorNanos - last_.processorNanos) * kTimePerProcessorTime < now.nanos - last_.nanos &&
        now.collections <= last_.collections + 1;
    quietPeriods_ = isQuiet ? quietPeriods_ + 1 : 0;
    last_ = now;
    lowestUsed_ = std::min(lowestUsed_, now.heapUsed);
    if (isCollectionDue(now.heapUsed)) return IdleStep::kCollect;
    return quietPeriods_ == 1 ? IdleStep::kReleaseFreePages : IdleStep::kNothing;
  }

  /// Follows IdleStep::kCollect.
  void collected(const ActivitySample& now) {
    last_ = now;
    lowestUsed_ = now.heapUsed;
  }

 private:
  static constexpr int64_t kTimePerProcessorTime = 20;
  // A collection can be seen, and delays a request that comes meanwhile. So it waits longer, and more for a large heap.
  static constexpr size_t kLeastPeriods = 12;
  static constexpr size_t kBytesPerPeriod = 128 * kMB;
  static constexpr size_t kLeastGrowth = 64 * kMB;

  bool isCollectionDue(size_t used) const {
    const size_t settled = std::max(lowestUsed_, settings_.InitialHeapSize);
    return quietPeriods_ >= std::max(kLeastPeriods, used / kBytesPerPeriod) &&
           used >= settled + std::max(kLeastGrowth, settled / 4);
  }

  const Flags& settings_;
  ActivitySample last_;
  size_t quietPeriods_ = 0;
  /// Since the last idle collection. What the heap holds beyond it may be what a burst has left.
  size_t lowestUsed_ = 0;
};

}  // namespace siphon
