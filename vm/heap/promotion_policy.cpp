#include "vm/heap/promotion_policy.h"

#include <algorithm>
#include <cmath>

namespace siphon {
namespace {

/// The average is a plain mean of this many samples, and then decays by one part in as many.
constexpr int kAveragedSamples = 10;
constexpr double kDeviationsOfMargin = 3;

}  // namespace

size_t PromotionPolicy::desiredSurvivorSize(size_t survivorCapacity) const {
  return survivorCapacity * settings_.TargetSurvivorRatio / 100;
}

bool PromotionPolicy::mayCollectYoung(size_t youngUsed, size_t oldRoom) const {
  double expected = average_ + kDeviationsOfMargin * deviation_;
  return oldRoom >= youngUsed || (settings_.HandlePromotionFailure && static_cast<double>(oldRoom) >= expected);
}

void PromotionPolicy::youngCollected(const AgeTable& ages, size_t survivorCapacity, size_t promoted) {
  size_t age = 1;
  for (size_t total = 0; age < ages.size(); age++) {
    total += ages[age];
    if (total > desiredSurvivorSize(survivorCapacity)) break;
  }
  tenuringThreshold_ = static_cast<int>(std::min<int64_t>(age, settings_.MaxTenuringThreshold));

  auto sample = static_cast<double>(promoted);
  samples_ = std::min(samples_ + 1, kAveragedSamples);
  average_ += (sample - average_) / samples_;
  // Promoting nothing is no reason for more caution.
  if (promoted != 0) deviation_ += (std::abs(sample - average_) - deviation_) / samples_;
}

}  // namespace siphon
