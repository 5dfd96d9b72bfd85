#include "vm/natives/management/memory_beans.h"

#include <algorithm>

#include "vm/base/clock.h"
#include "vm/base/flags.h"
#include "vm/natives/jni_entry.h"
#include "vm/natives/management/memory_pools.h"

namespace siphon::memory_beans {
namespace {

constexpr jint kGcTimeAttribute = 9;
constexpr jint kGcCountAttribute = 10;
constexpr jint kGcExtraCountAttribute = 401;

template <typename To, typename Body>
To withPool(JNIEnv* env, jobject bean, Body body) {
  return enterVm<To>(env, [&](Thread& thread) -> decltype(body(thread, 0)) {
    return body(thread, SIPHON_TRY(indexOf(thread, BeanKind::kPool, bean)));
  });
}

Result<void> fillUsages(Thread& thread, Handle<ObjectArray> usages, const HeapSnapshot& snapshot) {
  const ObjectArray* made = SIPHON_TRY(newPoolUsages(thread, snapshot));
  for (int pool = 0; pool < std::min(kPoolCount, usages->length()); pool++) usages->put(pool, made->at(pool));
  return {};
}

}  // namespace

jobjectArray getMemoryPools(JNIEnv* env, jobject manager) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) -> Result<Object*> {
    const Manager* only =
        manager != nullptr ? &kManagers[SIPHON_TRY(indexOf(thread, BeanKind::kManager, manager))] : nullptr;
    return listBeans(thread, BeanKind::kPool, [&](int pool) { return only == nullptr || only->manages(pool); });
  });
}

jobjectArray getMemoryManagers(JNIEnv* env, jobject pool) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) -> Result<Object*> {
    const int only = pool != nullptr ? SIPHON_TRY(indexOf(thread, BeanKind::kPool, pool)) : 0;
    return listBeans(thread, BeanKind::kManager,
                     [&](int manager) { return pool == nullptr || kManagers[manager].manages(only); });
  });
}

jobject getMemoryPoolUsage(JNIEnv* env, jobject pool) {
  return withPool<jobject>(env, pool, [](Thread& thread, int index) {
    return newPoolUsage(thread, index, usageIn(takeHeapSnapshot(), index));
  });
}

jobject getPeakMemoryPoolUsage(JNIEnv* env, jobject pool) {
  return withPool<jobject>(env, pool,
                           [](Thread& thread, int index) { return newPoolUsage(thread, index, peakUsageOf(index)); });
}

jboolean resetPeakPoolUsage(JNIEnv* env, jobject pool) {
  return withPool<jboolean>(env, pool, [](Thread& /*thread*/, int index) -> Result<bool> {
    resetPeakUsageOf(index);
    return true;
  });
}

jobject getPoolCollectionUsage(JNIEnv* env, jobject pool) {
  return withPool<jobject>(env, pool, [](Thread& thread, int index) -> Result<Object*> {
    if (!isHeapPool(index)) return nullptr;
    const HeapSnapshot now = takeHeapSnapshot();
    const bool wasFull = !kManagers[kYoungCollector].manages(index) ||
                         now.fullCollections.lastEndNanos > now.youngCollections.lastEndNanos;
    SpaceUsage usage = usageIn(now, index);
    const SpaceUsage then = usageIn(lastCollection(wasFull).after, index);
    usage.used = then.used;
    usage.capacity = then.capacity;
    return newPoolUsage(thread, index, usage);
  });
}

jobject getMemoryUsage(JNIEnv* env, jboolean heap) {
  return enterVm<jobject>(env, [&](Thread& thread) {
    const HeapSnapshot now = takeHeapSnapshot();
    if (heap != JNI_FALSE) {
      return newUsage(thread, {now.used(), now.capacity(), flags.InitialHeapSize},
                      static_cast<int64_t>(now.maxCapacity()));
    }
    // The class space is a part of Metaspace.
    const SpaceUsage code = usageIn(now, kCodePool);
    return newUsage(thread, {now.metaspace.used + code.used, now.metaspace.capacity + code.capacity}, kUndefined);
  });
}

jint getGcExtAttributeInfo(JNIEnv* /*env*/, jobject /*manager*/, GcAttributeInfo* info, jint count) {
  if (count < 1) return 0;
  *info = {"GcThreadCount", 'I', "Number of GC threads"};
  return 1;
}

void getLastGcStat(JNIEnv* env, jobject manager, GcStat* stat) {
  enterVm(env, [&](Thread& thread) -> Result<void> {
    const int collector = SIPHON_TRY(indexOf(thread, BeanKind::kManager, manager));
    const CollectionRecord record = lastCollection(collector == kFullCollector);
    const CollectorTotals& totals = totalsOf(record.after, collector);
    stat->index = static_cast<jlong>(totals.count);
    if (totals.count == 0) return {};
    stat->startMillis = toUptimeMillis(totals.lastStartNanos);
    stat->endMillis = toUptimeMillis(totals.lastEndNanos);
    stat->extraValueCount = stat->extraValuesSize > 0 ? 1 : -1;
    if (stat->extraValuesSize > 0) stat->extraValues[0].i = kGcThreadCount;
    SIPHON_TRY(fillUsages(thread, handleOf<ObjectArray>(stat->usageBefore), record.before));
    return fillUsages(thread, handleOf<ObjectArray>(stat->usageAfter), record.after);
  });
}

jlong getCollectorAttribute(JNIEnv* env, jobject manager, jint attribute) {
  return enterVm<jlong>(env, [&](Thread& thread) -> Result<int64_t> {
    const CollectorTotals totals =
        collectorTotals(SIPHON_TRY(indexOf(thread, BeanKind::kManager, manager)) != kYoungCollector);
    switch (attribute) {
      case kGcTimeAttribute:
        return totals.nanos / kNanosPerMilli;
      case kGcCountAttribute:
        return static_cast<int64_t>(totals.count);
      case kGcExtraCountAttribute:
        return 1;
      default:
        return kUndefined;
    }
  });
}

}  // namespace siphon::memory_beans
