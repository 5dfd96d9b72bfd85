#include "vm/heap/collector.h"

#include "vm/base/statistics.h"
#include "vm/heap/compactor.h"
#include "vm/heap/gc_log.h"
#include "vm/heap/gc_threads.h"
#include "vm/heap/heap_history.h"
#include "vm/heap/heap_verifier.h"
#include "vm/heap/reference_processor.h"
#include "vm/thread/monitor_table.h"
#include "vm/thread/safepoint.h"

namespace siphon {
namespace {

FullReason reasonFor(GcCause cause) {
  switch (cause) {
    case GcCause::kAllocationFailure:
      return FullReason::kOldFull;
    case GcCause::kMetadataThreshold:
    case GcCause::kMetadataLastDitch:
      return FullReason::kMetaspace;
    case GcCause::kSystemGc:
      return FullReason::kSystemGc;
    case GcCause::kIdle:
      return FullReason::kIdle;
    default:
      return FullReason::kTool;
  }
}

size_t roomIn(const Space& space) { return space.maxCapacity() - space.used(); }

}  // namespace

Collector::Collector(HeapClient& client) : client_(client), sizes_(flags, monotonicNanos()), promotion_(flags) {
  publishTenuring();
}

void Collector::publishTenuring() const {
  history::setTenuring(promotion_.tenuringThreshold(), promotion_.desiredSurvivorSize(sizes_.young().survivor));
}

int64_t Collector::softLifetimeMillis() const {
  return static_cast<int64_t>((flags.MaxHeapSize - usedAfterLast_) / kMB) * flags.SoftRefLRUPolicyMSPerMB;
}

int64_t Collector::begin(GcCause cause, bool full) {
  bypass_.stop();
  history::beginCollection(cause, full);
  forEachThread([](Thread& thread) {
    Heap::retireBuffer(thread);
    thread.recentExceptions.clear();
  });
  MonitorTable::deflateIdle();
  if (flags.VerifyHeap && !hasPromotionFailed_) verifyHeap("before a collection");
  gc_threads::beginCollection(full);
  return monotonicNanos();
}

void Collector::end(bool full) {
  gc_log::threadsUsed(gc_threads::endCollection(), full);
  generations.resize(sizes_);
  if (flags.VerifyHeap && !hasPromotionFailed_)
    verifyHeap(full ? "after a full collection" : "after a young collection");
  ReferenceProcessor::advanceSoftClock(statistics.uptimeNanos() / kNanosPerMilli);
  if (!hasPromotionFailed_) usedAfterLast_ = generations.old.used() + generations.youngUsed();
  if (full) fullCollections_++;
  lastEndNanos_ = monotonicNanos();
  history::endCollection(full);
}

void Collector::recordPromotions(const YoungOutcome& outcome, int tenuringThreshold) {
  size_t total = 0;
  for (int age = 0; age < std::ssize(outcome.promoted); age++) {
    const size_t bytes = outcome.promoted[age];
    if (bytes == 0) continue;
    total += bytes;
    history::countPromoted(age >= flags.MaxTenuringThreshold ? PromotionRule::kAge
                           : age >= tenuringThreshold        ? PromotionRule::kDynamicAge
                                                             : PromotionRule::kOverflow,
                           bytes);
  }
  promotion_.youngCollected(outcome.survivors, sizes_.young().survivor, total);
  publishTenuring();
  history::logAges(outcome.survivors);
}

bool Collector::runYoung(GcCause cause) {
  const int64_t startNanos = begin(cause, false);
  const size_t oldUsedBefore = generations.old.used();
  const int tenuringThreshold = sizes_.bypassBytes() != 0 ? 0 : promotion_.tenuringThreshold();
  const YoungOutcome outcome = collectYoung(tenuringThreshold, softLifetimeMillis());
  hasPromotionFailed_ = outcome.promotionFailed;
  isCrowded_ = false;
  if (cause != GcCause::kStress) {
    const size_t retained = generations.old.used() + generations.youngUsed();
    sizes_.youngCollected({startNanos, monotonicNanos()}, retained - oldUsedBefore, retained);
  }
  recordPromotions(outcome, tenuringThreshold);
  end(false);
  return !hasPromotionFailed_;
}

void Collector::collectForEden(GcCause cause) {
  const Space& old = generations.old;
  if (!generations.to().isEmpty() || !promotion_.mayCollectYoung(generations.youngUsed(), roomIn(old))) {
    runFull(cause, isCrowded_ ? FullReason::kOldFull : FullReason::kGuarantee, false);
  } else if (!runYoung(cause)) {
    runFull(cause, FullReason::kPromotionFailure, false);
  } else if (old.used() > sizes_.old()) {
    runFull(cause, FullReason::kOldFull, false);
  } else {
    bypass_.start(sizes_.bypassBytes());
  }
}

void Collector::collectFully(GcCause cause, bool thorough) { runFull(cause, reasonFor(cause), thorough); }

void Collector::runFull(GcCause cause, FullReason reason, bool thorough) {
  const int64_t startNanos = begin(cause, true);
  history::countFull(reason);
  thorough |= overheadLimit_.isNear();
  Marks& marks = Marks::get();
  markLiveObjects(marks, thorough ? -1 : softLifetimeMillis());
  history::countPromoted(PromotionRule::kFullCollection, compactLiveObjects(marks, thorough));
  hasPromotionFailed_ = false;

  bool anyUnitDied = false;
  MetadataUnit::forEach([&](const MetadataUnit& unit) { anyUnitDied |= !unit.marked; });
  if (anyUnitDied) client_.unloadDeadUnits();

  if (generations.youngUsed() == 0) sizes_.repayYoung(generations.old.used());
  // More room would not make the collections that were asked for any rarer.
  const int64_t endNanos = monotonicNanos();
  sizes_.fullCollected({cause == GcCause::kAllocationFailure ? startNanos : endNanos, endNanos},
                       generations.old.used());
  if (cause == GcCause::kAllocationFailure) {
    overheadLimit_.fullCollected({startNanos, endNanos}, roomIn(generations.old) + roomIn(generations.eden));
  } else {
    overheadLimit_.forgive();
  }
  isCrowded_ = generations.youngUsed() != 0;
  if (cause == GcCause::kIdle) sizes_.minimizeYoung();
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

WordAddress Collector::claimByBorrowing(size_t words) {
  if (generations.youngUsed() != 0 || !sizes_.lendToOld(generations.old.used() + toBytes(words))) return 0;
  generations.resize(sizes_);
  return claimByGrowing(words);
}

}  // namespace siphon
