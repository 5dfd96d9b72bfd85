#include "vm/heap/heap_history.h"

#include <mutex>
#include <utility>
#include <vector>

#include "vm/base/assert.h"
#include "vm/base/clock.h"
#include "vm/heap/collection_observer.h"
#include "vm/heap/gc_log.h"
#include "vm/heap/generations.h"
#include "vm/object/metadata_unit.h"

namespace siphon {
namespace {

constexpr int kPoolCount = static_cast<int>(MemoryPool::kCount);

struct History {
  /// Never held for longer than it takes to copy a snapshot.
  std::mutex mutex;
  /// Its usages are those of the last update().
  HeapSnapshot current;
  CollectionRecord lastYoung;
  CollectionRecord lastFull;
  SpaceUsage peaks[kPoolCount];
  // Of the collection in progress.
  HeapSnapshot before;
  int64_t startNanos = 0;
  std::vector<void (*)()> listeners;
};

// Never destroyed: daemon threads run on while the process exits.
History& past = *new History;

[[gnu::always_inline]] inline SpaceUsage usageOf(const Space& space) {
  const size_t used = space.used();
  return {used, std::max(space.capacity(), used), space.initialCapacity(), space.maxCapacity()};
}

// With the mutex held.

/// Returns false during a collection, when nothing is updated.
bool updateSpaces() {
  HeapSnapshot& now = past.current;
  if (now.currentCause != GcCause::kNone) return false;
  now.eden = usageOf(generations.eden);
  now.survivors[0] = usageOf(generations.survivors[0]);
  now.survivors[1] = usageOf(generations.survivors[1]);
  now.fromIndex = generations.fromIndex;
  now.old = usageOf(generations.old);
  return true;
}

const HeapSnapshot& update() {
  HeapSnapshot& now = past.current;
  if (!updateSpaces()) return now;
  const MetaspaceUsage metadata = metaspaceUsage();
  now.metaspace = {metadata.used, metadata.committed, 0, metadata.reserved};
  now.classSpace = {metadata.classUsed, metadata.classCommitted, 0, flags.CompressedClassSpaceSize};
  for (int i = 0; i < kPoolCount; i++) {
    SpaceUsage usage = now.pool(static_cast<MemoryPool>(i));
    usage.used = std::max(usage.used, past.peaks[i].used);
    usage.capacity = std::max(usage.capacity, past.peaks[i].capacity);
    past.peaks[i] = usage;
  }
  return now;
}

}  // namespace

void history::setTenuring(int threshold, size_t desiredSurvivorSize) {
  std::lock_guard lock(past.mutex);
  past.current.tenuringThreshold = threshold;
  past.current.desiredSurvivorSize = desiredSurvivorSize;
}

void history::countPromoted(PromotionRule rule, size_t bytes) {
  std::lock_guard lock(past.mutex);
  past.current.promotedBytes[static_cast<int>(rule)] += bytes;
}

void history::beginCollection(GcCause cause, bool full) {
  std::unique_lock lock(past.mutex);
  past.before = update();
  past.current.currentCause = cause;
  past.startNanos = monotonicNanos();
  lock.unlock();
  gc_log::collectionStarted(past.before, cause, full);
}

void history::endCollection(bool full) {
  std::unique_lock lock(past.mutex);
  CollectorTotals& totals = full ? past.current.fullCollections : past.current.youngCollections;
  totals.count++;
  totals.lastStartNanos = past.startNanos;
  totals.lastEndNanos = monotonicNanos();
  totals.nanos += totals.lastEndNanos - totals.lastStartNanos;
  past.current.lastCause = std::exchange(past.current.currentCause, GcCause::kNone);
  CollectionRecord& record = full ? past.lastFull : past.lastYoung;
  record = {past.before, update()};
  lock.unlock();
  if (const auto observer = collectionObserver.load()) observer(record, full);
  gc_log::collectionEnded(record, full);
}

void history::countFull(FullReason reason) {
  std::lock_guard lock(past.mutex);
  past.current.fullCollectionsBy[static_cast<int>(reason)]++;
}

void history::logAges(const AgeTable& ages) { gc_log::agesCounted(ages, past.current); }

void history::tellListeners() {
  for (auto listener : past.listeners) listener();
}

std::string_view gcCauseName(GcCause cause) {
  switch (cause) {
    case GcCause::kNone:
      return "No GC";
    case GcCause::kAllocationFailure:
      return "Allocation Failure";
    case GcCause::kSystemGc:
      return "System.gc()";
    case GcCause::kMetadataThreshold:
      return "Metadata GC Threshold";
    case GcCause::kMetadataLastDitch:
      return "Metadata GC Clear Soft References";
    case GcCause::kHeapInspection:
      return "Heap Inspection Initiated GC";
    case GcCause::kHeapDump:
      return "Heap Dump Initiated GC";
    case GcCause::kDiagnosticCommand:
      return "Diagnostic Command";
    case GcCause::kIdle:
      return "Idle";
    case GcCause::kStress:
      return "CollectEvery";
  }
  SIPHON_UNREACHABLE();
}

const SpaceUsage& HeapSnapshot::pool(MemoryPool which) const {
  const SpaceUsage* pools[kPoolCount] = {&eden, &from(), &old, &metaspace, &classSpace};
  return *pools[static_cast<int>(which)];
}

HeapSnapshot takeHeapSnapshot() {
  std::lock_guard lock(past.mutex);
  return update();
}

SpaceUsage heapUsage() {
  std::lock_guard lock(past.mutex);
  updateSpaces();
  return {.used = past.current.used(), .capacity = past.current.capacity(), .maxCapacity = past.current.maxCapacity()};
}

CollectorTotals collectorTotals(bool full) {
  std::lock_guard lock(past.mutex);
  return full ? past.current.fullCollections : past.current.youngCollections;
}

CollectionRecord lastCollection(bool full) {
  std::lock_guard lock(past.mutex);
  return full ? past.lastFull : past.lastYoung;
}

SpaceUsage peakUsage(MemoryPool pool) {
  std::lock_guard lock(past.mutex);
  update();
  return past.peaks[static_cast<int>(pool)];
}

void resetPeakUsage(MemoryPool pool) {
  std::lock_guard lock(past.mutex);
  past.peaks[static_cast<int>(pool)] = update().pool(pool);
}

void addCollectionListener(void (*listener)()) { past.listeners.push_back(listener); }

}  // namespace siphon
