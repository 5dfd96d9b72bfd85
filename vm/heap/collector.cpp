#include "vm/heap/collector.h"

#include "vm/base/statistics.h"
#include "vm/heap/compactor.h"
#include "vm/heap/heap_history.h"
#include "vm/heap/heap_verifier.h"
#include "vm/heap/reference_processor.h"
#include "vm/thread/monitor_table.h"
#include "vm/thread/safepoint.h"

namespace siphon {

Collector::Collector(HeapClient& client) : client_(client), sizes_(flags, monotonicNanos()), promotion_(flags) {
  publishTenuring();
}

void Collector::publishTenuring() const {
  history::setTenuring(promotion_.tenuringThreshold(), promotion_.desiredSurvivorSize(sizes_.young().survivor));
}

int64_t Collector::softLifetimeMillis() const {
  return static_cast<int64_t>((flags.MaxHeapSize - usedAfterLast_) / kMB) * flags.SoftRefLRUPolicyMSPerMB;
}

int64_t Collector::begin(GcCause cause) {
  history::beginCollection(cause);
  forEachThread([](Thread& thread) { Heap::retireBuffer(thread); });
  MonitorTable::deflateIdle();
  if (flags.VerifyHeap && !hasPromotionFailed_) verifyHeap("before a collection");
  return monotonicNanos();
}

void Collector::end(bool full) {
  generations.resize(sizes_);
  if (flags.VerifyHeap && !hasPromotionFailed_)
    verifyHeap(full ? "after a full collection" : "after a young collection");
  ReferenceProcessor::advanceSoftClock(statistics.uptimeNanos() / kNanosPerMilli);
  if (!hasPromotionFailed_) usedAfterLast_ = generations.old.used() + generations.youngUsed();
  if (full) fullCollections_++;
  lastEndNanos_ = monotonicNanos();
  history::endCollection(full);
}

void Collector::recordPromotions(const YoungOutcome& outcome) {
  size_t total = 0;
  for (int age = 0; age < std::ssize(outcome.promoted); age++) {
    const size_t bytes = outcome.promoted[age];
    if (bytes == 0) continue;
    total += bytes;
    history::countPromoted(age >= flags.MaxTenuringThreshold       ? PromotionRule::kAge
                           : age >= promotion_.tenuringThreshold() ? PromotionRule::kDynamicAge
                                                                   : PromotionRule::kOverflow,
                           bytes);
  }
  promotion_.youngCollected(outcome.survivors, sizes_.young().survivor, total);
  publishTenuring();
  history::logAges(outcome.survivors);
}

bool Collector::runYoung(GcCause cause) {
  const int64_t startNanos = begin(cause);
  const size_t oldUsedBefore = generations.old.used();
  const YoungOutcome outcome = collectYoung(promotion_.tenuringThreshold(), softLifetimeMillis());
  hasPromotionFailed_ = outcome.promotionFailed;
  isCrowded_ = false;
  if (cause != GcCause::kStress) {
    const size_t retained = generations.old.used() + generations.youngUsed();
    sizes_.youngCollected({startNanos, monotonicNanos()}, retained - oldUsedBefore, retained);
  }
  recordPromotions(outcome);
  end(false);
  return !hasPromotionFailed_;
}

void Collector::collectForEden(GcCause cause) {
  const Space& old = generations.old;
  const bool isSafe =
      generations.to().isEmpty() && promotion_.mayCollectYoung(generations.youngUsed(), old.maxCapacity() - old.used());
  if (!isSafe || !runYoung(cause) || old.used() > sizes_.old()) collectFully(cause, false);
}

void Collector::collectFully(GcCause cause, bool thorough) {
  const int64_t startNanos = begin(cause);
  Marks& marks = Marks::get();
  markLiveObjects(marks, thorough ? -1 : softLifetimeMillis());
  compactLiveObjects(marks, thorough);
  hasPromotionFailed_ = false;

  bool anyUnitDied = false;
  MetadataUnit::forEach([&](const MetadataUnit& unit) { anyUnitDied |= !unit.marked; });
  if (anyUnitDied) client_.unloadDeadUnits();

  // More room would not make the collections that were asked for any rarer.
  const int64_t endNanos = monotonicNanos();
  sizes_.fullCollected({cause == GcCause::kAllocationFailure ? startNanos : endNanos, endNanos},
                       generations.old.used());
  isCrowded_ = generations.youngUsed() != 0;
  if (isCrowded_) sizes_.maximizeYoung();
  end(true);
}

WordAddress Collector::claimByGrowing(size_t words) {
  Space& old = generations.old;
  WordAddress address = old.claim(words, old.limit());
  if (address != 0) {
    sizes_.makeRoomInOld(old.used());
  } else if (address = generations.eden.claim(words, generations.eden.limit()); address != 0) {
    sizes_.maximizeYoung();
  }
  generations.resize(sizes_);
  return address;
}

}  // namespace siphon
