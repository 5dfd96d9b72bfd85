#pragma once

#include <cstdint>

#include "vm/heap/promotion_policy.h"

namespace siphon {

struct YoungOutcome {
  /// Of what went to the survivor space.
  AgeTable survivors{};
  /// Of what went to old, by the age that it had before.
  AgeTable promoted{};
  /// Some objects fitted nowhere, and have stayed where they were. A full collection must follow at once.
  bool promotionFailed = false;
};

/// Copies what is alive in eden and the from space to the to space or to old, which may pass its capacity. At a
/// safepoint, with no allocation buffers in use and the to space empty.
YoungOutcome collectYoung(int tenuringThreshold, int64_t softLifetimeMillis);

}  // namespace siphon
