#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include "vm/base/bits.h"
#include "vm/base/flags.h"

// How large the generations are. Plain arithmetic on bytes and nanoseconds: there is no heap in here.
namespace siphon {

/// Capacities are multiples of it.
inline constexpr size_t kSpaceAlignment = 64 * kKB;

/// Replaces each heap size that is 0 by its default for a machine with this much memory, and makes all of them agree.
/// Returns HotSpot's message if they cannot, or else nothing.
std::string settleHeapFlags(Flags& settings, uint64_t memory);

struct YoungLayout {
  size_t eden;
  /// Each of the two.
  size_t survivor;
};

/// When a collection ran, on any one clock.
struct Pause {
  int64_t startNanos;
  int64_t endNanos;
};

/// Keeps each generation between its floor and its ceiling, and as small as the time spent collecting it allows.
class SizingPolicy {
 public:
  /// `settings` have been settled.
  SizingPolicy(const Flags& settings, int64_t nowNanos);

  YoungLayout young() const { return divide(std::min(young_, youngCeiling_)); }
  YoungLayout largestYoung() const { return divide(youngCeiling_); }
  size_t old() const { return old_; }
  size_t largestOld() const { return settings_.MaxHeapSize - youngCeiling_; }
  /// The most that largestOld() can become by borrowing.
  size_t oldWithLargestLoan() const;
  /// How much to allocate in old before eden is used again; see EdenBypass. Unless 0, the next young collection is to
  /// promote all that survives.
  size_t bypassBytes() const { return bypass_; }
  void minimizeYoung() { young_ = settings_.NewSize; }

  /// `survived` is what it copied, and `retained` what the whole heap holds afterwards.
  void youngCollected(Pause pause, size_t survived, size_t retained);
  void fullCollected(Pause pause, size_t oldUsed);
  /// Grows old, if need be, to leave its share free beyond this much.
  void makeRoomInOld(size_t used);
  /// For a heap whose live data no longer fits in old.
  void maximizeYoung() { young_ = settings_.MaxNewSize; }

  // These two need an empty young generation.

  /// For an object that fits in neither generation: moves enough of young's ceiling to old for it to hold `needed`.
  /// False if young would be left with too little.
  bool lendToOld(size_t needed);
  /// Ends the loan, if old can do without it.
  void repayYoung(size_t oldUsed);

 private:
  YoungLayout divide(size_t young) const;
  size_t oldLeavingFree(size_t used, int64_t percent) const;

  const Flags& settings_;
  /// MaxNewSize, less what old has borrowed.
  size_t youngCeiling_;
  size_t young_;
  size_t old_;
  /// Decaying sums of the young collections' pauses, and of all time.
  double recentPauseNanos_ = 0;
  double recentNanos_;
  /// Of the young collections in a row whose share was high.
  int pressingCount_ = 0;
  int64_t pressingSinceNanos_ = 0;
  /// Nearly all has survived each collection since eden was large.
  bool outlivesEden_ = false;
  size_t bypass_ = 0;
  /// About how much has reached old since then.
  size_t sinceLargeEden_ = 0;
  /// What the last full collection left.
  size_t lastLive_ = SIZE_MAX;
  int64_t lastYoungNanos_;
  int64_t lastFullNanos_;
};

}  // namespace siphon
