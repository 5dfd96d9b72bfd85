#pragma once

#include <cstddef>
#include <cstdint>

#include "vm/base/flags.h"
#include "vm/heap/sizing_policy.h"

namespace siphon {

/// Tells when a program does little but collect: several full collections in a row each took more than GCTimeLimit of
/// the time, and left less than GCHeapFreeLimit of the heap free.
class OverheadLimit {
 public:
  explicit OverheadLimit(const Flags& settings) : settings_(settings) {}

  /// `room` is what can be allocated now, if the heap grows to its ceiling.
  void fullCollected(Pause pause, size_t room) {
    const bool isSlow =
        (pause.endNanos - pause.startNanos) * 100 >= (pause.endNanos - lastEndNanos_) * settings_.GCTimeLimit;
    const bool isFull = room * 100 < settings_.MaxHeapSize * settings_.GCHeapFreeLimit;
    futile_ = settings_.UseGCOverheadLimit && isSlow && isFull ? futile_ + 1 : 0;
    lastEndNanos_ = pause.endNanos;
  }
  /// The next collection is the last chance, and should clear all soft references.
  bool isNear() const { return futile_ >= kMostFutile - 1; }
  bool isExceeded() const { return futile_ >= kMostFutile; }
  /// After an OutOfMemoryError, so that its handler can allocate.
  void forgive() { futile_ = 0; }

 private:
  static constexpr int kMostFutile = 5;

  const Flags& settings_;
  int futile_ = 0;
  int64_t lastEndNanos_ = 0;
};

}  // namespace siphon
