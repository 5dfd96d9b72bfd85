#pragma once

#include <cstdint>
#include <string_view>

namespace siphon {

enum class GcCause : uint8_t {
  kNone,
  kAllocationFailure,
  kSystemGc,
  kMetadataThreshold,
  kMetadataLastDitch,
  kHeapInspection,
  kHeapDump,
  kDiagnosticCommand,
  kIdle,
  kStress,  // -XX:CollectEvery
};

/// Why an object went to the old generation.
enum class PromotionRule : uint8_t { kAge, kDynamicAge, kOverflow, kPretenured, kFullCollection, kCount };

/// Why a collection was a full one. GcCause::kAllocationFailure stands for any of the first three.
enum class FullReason : uint8_t {
  kOldFull,
  kGuarantee,
  kPromotionFailure,
  kMetaspace,
  kSystemGc,
  kTool,
  kIdle,
  kCount
};

/// kSurvivor is the survivor space that holds objects.
enum class MemoryPool : uint8_t { kEden, kSurvivor, kOld, kMetaspace, kClassSpace, kCount };

/// HotSpot's words: "No GC", "Allocation Failure", "System.gc()" and so on.
std::string_view gcCauseName(GcCause cause);

/// In bytes.
struct SpaceUsage {
  uint64_t used = 0;
  uint64_t capacity = 0;
  uint64_t initialCapacity = 0;
  uint64_t maxCapacity = 0;
};

struct CollectorTotals {
  uint64_t count = 0;
  int64_t nanos = 0;
  /// On the monotonic clock.
  int64_t lastStartNanos = 0;
  int64_t lastEndNanos = 0;
};

/// The one view of the heap that the counter file, jmap, jcmd, the log and the management beans all show.
struct HeapSnapshot {
  SpaceUsage eden;
  SpaceUsage survivors[2];
  /// Which survivor space holds objects.
  int fromIndex = 0;
  SpaceUsage old;
  SpaceUsage metaspace;
  SpaceUsage classSpace;

  CollectorTotals youngCollections;
  CollectorTotals fullCollections;
  GcCause lastCause = GcCause::kNone;
  /// Of the collection in progress.
  GcCause currentCause = GcCause::kNone;
  int tenuringThreshold = 0;
  uint64_t desiredSurvivorSize = 0;
  /// Since the start, by PromotionRule.
  uint64_t promotedBytes[static_cast<int>(PromotionRule::kCount)] = {};
  /// Since the start, by FullReason.
  uint64_t fullCollectionsBy[static_cast<int>(FullReason::kCount)] = {};

  const SpaceUsage& pool(MemoryPool which) const;

  const SpaceUsage& from() const { return survivors[fromIndex]; }
  const SpaceUsage& to() const { return survivors[1 - fromIndex]; }
  uint64_t used() const { return eden.used + from().used + old.used; }
  /// Both count one survivor space, as Runtime.totalMemory() and maxMemory() do.
  uint64_t capacity() const { return eden.capacity + from().capacity + old.capacity; }
  uint64_t maxCapacity() const { return eden.maxCapacity + from().maxCapacity + old.maxCapacity; }
};

/// For any thread, attached or not. Stops no thread and waits for no collection: during one it shows the state before.
HeapSnapshot takeHeapSnapshot();

/// The used(), capacity() and maxCapacity() of such a snapshot, for a fraction of its cost.
SpaceUsage heapUsage();
/// The same for its totals of full or young collections.
CollectorTotals collectorTotals(bool full);

struct CollectionRecord {
  HeapSnapshot before;
  HeapSnapshot after;
};

/// The last full or young collection; all zeros if there has been none.
CollectionRecord lastCollection(bool full);
/// The most that has been used, and the largest capacity.
SpaceUsage peakUsage(MemoryPool pool);
void resetPeakUsage(MemoryPool pool);

/// Has `listener` called after each collection, by the thread that collected, once the other threads run again.
/// It must not touch the heap. Registered while the VM starts.
void addCollectionListener(void (*listener)());

}  // namespace siphon
