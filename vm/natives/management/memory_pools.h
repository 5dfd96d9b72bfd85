// The memory pools and their managers, by number, and the beans that stand for them. They have the names of HotSpot's
// Serial collector, which monitoring tools know.
#pragma once

#include <jni.h>

#include "vm/base/result.h"
#include "vm/heap/heap_snapshot.h"
#include "vm/thread/thread.h"

namespace siphon::memory_beans {

// The pools are those of MemoryPool, and then the code cache.
inline constexpr int kCodePool = static_cast<int>(MemoryPool::kCount);
inline constexpr int kPoolCount = kCodePool + 1;

struct Manager {
  std::string_view name;
  int firstPool;
  int lastPool;

  bool manages(int pool) const { return pool >= firstPool && pool <= lastPool; }
};

inline constexpr Manager kManagers[] = {{"Copy", 0, 1},
                                        {"MarkSweepCompact", 0, 2},
                                        {"Metaspace Manager", 3, 4},
                                        {"CodeCacheManager", kCodePool, kCodePool}};
inline constexpr int kYoungCollector = 0;
inline constexpr int kFullCollector = 1;

/// As a maximum, and as a threshold that is not supported.
inline constexpr int64_t kUndefined = -1;
/// The one extra attribute of a GcInfo.
inline constexpr int32_t kGcThreadCount = 1;

inline bool isHeapPool(int pool) { return kManagers[kFullCollector].manages(pool); }

enum class BeanKind : uint8_t { kPool, kManager };

/// Makes it on first use.
Result<Object*> beanOf(Thread& thread, BeanKind kind, int index);
Result<int> indexOf(Thread& thread, BeanKind kind, jobject bean);
Result<Object*> listBeans(Thread& thread, BeanKind kind, FunctionRef<bool(int)> isWanted);

SpaceUsage usageIn(const HeapSnapshot& snapshot, int pool);
SpaceUsage peakUsageOf(int pool);
void resetPeakUsageOf(int pool);

/// These make a MemoryUsage, and the last an array with that of each pool.
Result<Object*> newUsage(Thread& thread, const SpaceUsage& usage, int64_t maximum);
Result<Object*> newPoolUsage(Thread& thread, int pool, const SpaceUsage& usage);
Result<ObjectArray*> newPoolUsages(Thread& thread, const HeapSnapshot& snapshot);

inline const CollectorTotals& totalsOf(const HeapSnapshot& snapshot, int collector) {
  return collector == kYoungCollector ? snapshot.youngCollections : snapshot.fullCollections;
}
/// From the monotonic clock to the time since the VM started.
int64_t toUptimeMillis(int64_t nanos);

}  // namespace siphon::memory_beans
