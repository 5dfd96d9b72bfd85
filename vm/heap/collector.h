#pragma once

#include "vm/heap/eden_bypass.h"
#include "vm/heap/generations.h"
#include "vm/heap/heap.h"
#include "vm/heap/overhead_limit.h"
#include "vm/heap/promotion_policy.h"
#include "vm/heap/young_collector.h"

namespace siphon {

/// Decides which collection runs, runs it, and resizes the heap after it. All but the queries are for a thread inside
/// withHeapStopped().
class Collector {
 public:
  explicit Collector(HeapClient& client);

  const SizingPolicy& sizes() const { return sizes_; }
  uint64_t fullCollections() const { return fullCollections_; }
  /// The last collection could not empty the young generation.
  bool isCrowded() const { return isCrowded_; }
  int64_t lastEndNanos() const { return lastEndNanos_; }
  OverheadLimit& overheadLimit() { return overheadLimit_; }
  EdenBypass& bypass() { return bypass_; }

  /// A young collection if that is safe, and a full one if it is not, or fails, or fills old.
  void collectForEden(GcCause cause);
  /// A `thorough` one clears all soft references and leaves no holes.
  void collectFully(GcCause cause, bool thorough);
  /// After a full collection: takes the words from either generation, growing it as far as allowed; 0 if that fails.
  WordAddress claimByGrowing(size_t words);
  /// The last remedy, right after a full collection: old grows into the room that young does not use.
  WordAddress claimByBorrowing(size_t words);

 private:
  /// Returns whether all that is alive found a place.
  bool runYoung(GcCause cause);
  void runFull(GcCause cause, FullReason reason, bool thorough);
  void recordPromotions(const YoungOutcome& outcome, int tenuringThreshold);
  void publishTenuring() const;
  int64_t softLifetimeMillis() const;
  /// Returns the time.
  int64_t begin(GcCause cause, bool full);
  void end(bool full);

  HeapClient& client_;
  SizingPolicy sizes_;
  PromotionPolicy promotion_;
  OverheadLimit overheadLimit_{flags};
  EdenBypass bypass_;
  uint64_t fullCollections_ = 0;
  bool isCrowded_ = false;
  bool hasPromotionFailed_ = false;
  size_t usedAfterLast_ = 0;
  int64_t lastEndNanos_ = 0;
};

}  // namespace siphon
