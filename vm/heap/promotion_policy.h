#pragma once

#include <array>
#include <cstddef>

#include "vm/base/flags.h"

namespace siphon {

/// The bytes in the survivor space, by the number of young collections that they have survived.
using AgeTable = std::array<size_t, 16>;

/// When objects are promoted, and whether a young collection may be tried, by the rules of HotSpot's Serial collector.
class PromotionPolicy {
 public:
  explicit PromotionPolicy(const Flags& settings)
      : settings_(settings), tenuringThreshold_(static_cast<int>(settings.MaxTenuringThreshold)) {}

  /// The next young collection promotes objects of this age or more.
  int tenuringThreshold() const { return tenuringThreshold_; }
  size_t desiredSurvivorSize(size_t survivorCapacity) const;
  /// `oldRoom` counts what old can still grow by.
  bool mayCollectYoung(size_t youngUsed, size_t oldRoom) const;

  void youngCollected(const AgeTable& ages, size_t survivorCapacity, size_t promoted);

 private:
  const Flags& settings_;
  int tenuringThreshold_;
  // Of the bytes that young collections have promoted.
  int samples_ = 0;
  double average_ = 0;
  double deviation_ = 0;
};

}  // namespace siphon
