#include "vm/natives/management/memory_beans.h"

#include <algorithm>
#include <atomic>
#include <vector>

#include "vm/base/flags.h"
#include "vm/base/statistics.h"
#include "vm/code/code_cache.h"
#include "vm/heap/heap_snapshot.h"
#include "vm/natives/jni_entry.h"
#include "vm/runtime/allocation.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/strings.h"

// The pools and managers have the names of HotSpot's Serial collector, which monitoring tools know.
namespace siphon::memory_beans {
namespace {

// The pools are those of MemoryPool, and then the code cache.
constexpr int kCodePool = static_cast<int>(MemoryPool::kCount);
constexpr int kPoolCount = kCodePool + 1;
constexpr std::string_view kPoolNames[kPoolCount] = {"Eden Space", "Survivor Space",         "Tenured Gen",
                                                     "Metaspace",  "Compressed Class Space", "CodeCache"};

struct Manager {
  std::string_view name;
  int firstPool;
  int lastPool;

  bool manages(int pool) const { return pool >= firstPool && pool <= lastPool; }
};

constexpr Manager kManagers[] = {{"Copy", 0, 1},
                                 {"MarkSweepCompact", 0, 2},
                                 {"Metaspace Manager", 3, 4},
                                 {"CodeCacheManager", kCodePool, kCodePool}};
constexpr int kManagerCount = std::size(kManagers);
constexpr int kYoungCollector = 0;
constexpr int kFullCollector = 1;

constexpr jint kGcTimeAttribute = 9;
constexpr jint kGcCountAttribute = 10;
constexpr jint kGcExtraCountAttribute = 401;
/// As a maximum, and as a threshold that is not supported.
constexpr int64_t kUndefined = -1;
constexpr std::string_view kBeanFactory = "sun/management/ManagementFactoryHelper";

/// Global handles, made on first use.
constinit std::atomic<Ref*> poolBeans[kPoolCount];
constinit std::atomic<Ref*> managerBeans[kManagerCount];
constinit std::atomic<size_t> peakCodeBytes = 0;

bool isHeapPool(int pool) { return kManagers[kFullCollector].manages(pool); }

Result<Value> makePool(Thread& thread, int pool) {
  Handle<String> name = thread.handle(SIPHON_TRY(newString(thread, kPoolNames[pool])));
  return callStatic(thread, kBeanFactory, "createMemoryPool",
                    "(Ljava/lang/String;ZJJ)Ljava/lang/management/MemoryPoolMXBean;",
                    {name, isHeapPool(pool), kUndefined, kUndefined});
}

Result<Value> makeManager(Thread& thread, int manager) {
  Handle<String> name = thread.handle(SIPHON_TRY(newString(thread, kManagers[manager].name)));
  if (manager > kFullCollector) {
    return callStatic(thread, kBeanFactory, "createMemoryManager",
                      "(Ljava/lang/String;)Ljava/lang/management/MemoryManagerMXBean;", {name});
  }
  // The extended bean exists if the module jdk.management does.
  Class* factory = SIPHON_TRY(findBootClassOrNull(thread, "com/sun/management/internal/GarbageCollectorExtImpl"));
  if (factory == nullptr) factory = SIPHON_TRY(loadClass(thread, bootLoader(), kBeanFactory));
  return callStatic(thread, *factory, "createGarbageCollector",
                    "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/management/GarbageCollectorMXBean;",
                    {name, Handle<>()});
}

/// Pools or managers.
struct BeanKind {
  std::span<std::atomic<Ref*>> beans;
  Result<Value> (*make)(Thread&, int);
  std::string_view interface;
};

constexpr BeanKind kPoolKind{poolBeans, makePool, "java/lang/management/MemoryPoolMXBean"};
constexpr BeanKind kManagerKind{managerBeans, makeManager, "java/lang/management/MemoryManagerMXBean"};

Result<Object*> beanOf(Thread& thread, const BeanKind& kind, int index) {
  std::atomic<Ref*>& bean = kind.beans[index];
  if (bean == nullptr) {
    Ref* made = GlobalHandles::addStrong(SIPHON_TRY(kind.make(thread, index)).asObject());
    if (Ref* none = nullptr; !bean.compare_exchange_strong(none, made)) GlobalHandles::release(made);
  }
  return bean.load()->get();
}

Result<int> indexOf(Thread& thread, const BeanKind& kind, jobject bean) {
  for (int index = 0; index < std::ssize(kind.beans); index++) {
    if (const Ref* made = kind.beans[index]; made != nullptr && made->get() == handleOf(bean).get()) return index;
  }
  return throwNew(thread, KnownClass::kIllegalArgumentException, "Not a {} of this VM", kind.interface);
}

Result<Object*> listBeans(Thread& thread, const BeanKind& kind, FunctionRef<bool(int)> isWanted) {
  std::vector<int> wanted;
  for (int index = 0; index < std::ssize(kind.beans); index++) {
    if (isWanted(index)) wanted.push_back(index);
  }
  Class* interface = SIPHON_TRY(loadClass(thread, bootLoader(), kind.interface));
  Handle<ObjectArray> array = thread.handle(SIPHON_TRY(newObjectArray(thread, *interface, std::ssize(wanted))));
  for (int i = 0; i < std::ssize(wanted); i++) {
    const Object* bean = SIPHON_TRY(beanOf(thread, kind, wanted[i]));
    array->put(i, bean);
  }
  return array.get();
}

SpaceUsage codeUsage(size_t used) { return {used, alignUp(used, kPageSize), 0, CodeCache::capacity()}; }

SpaceUsage usageIn(const HeapSnapshot& snapshot, int pool) {
  if (pool != kCodePool) return snapshot.pool(static_cast<MemoryPool>(pool));
  const size_t used = CodeCache::usedBytes();
  peakCodeBytes = std::max(peakCodeBytes.load(), used);
  return codeUsage(used);
}

Result<Object*> newUsage(Thread& thread, const SpaceUsage& usage, int64_t maximum) {
  Class* type = SIPHON_TRY(loadClass(thread, bootLoader(), "java/lang/management/MemoryUsage"));
  const auto committed = static_cast<int64_t>(usage.capacity);
  return construct(thread, *type, "(JJJJ)V",
                   {static_cast<int64_t>(usage.initialCapacity), static_cast<int64_t>(usage.used), committed,
                    maximum == kUndefined ? maximum : std::max(maximum, committed)});
}

Result<Object*> newPoolUsage(Thread& thread, int pool, const SpaceUsage& usage) {
  auto maximum = static_cast<int64_t>(usage.maxCapacity);
  if (pool == static_cast<int>(MemoryPool::kMetaspace)) {
    maximum = flags.MaxMetaspaceSize == Flags::kNoLimit ? kUndefined : static_cast<int64_t>(flags.MaxMetaspaceSize);
  }
  return newUsage(thread, usage, maximum);
}

template <typename To, typename Body>
To withPool(JNIEnv* env, jobject bean, Body body) {
  return enterVm<To>(env, [&](Thread& thread) -> decltype(body(thread, 0)) {
    return body(thread, SIPHON_TRY(indexOf(thread, kPoolKind, bean)));
  });
}

const CollectorTotals& totalsOf(const HeapSnapshot& snapshot, int collector) {
  return collector == kYoungCollector ? snapshot.youngCollections : snapshot.fullCollections;
}

Result<void> fillUsages(Thread& thread, Handle<ObjectArray> usages, const HeapSnapshot& snapshot) {
  for (int pool = 0; pool < std::min(kPoolCount, usages->length()); pool++) {
    const Object* usage = SIPHON_TRY(newPoolUsage(thread, pool, usageIn(snapshot, pool)));
    usages->put(pool, usage);
  }
  return {};
}

void refuse(JNIEnv* env, std::string_view what) {
  enterVm(env, [&](Thread& thread) {
    return throwNew(thread, KnownClass::kUnsupportedOperationException, "Siphon does not support {}", what);
  });
}

}  // namespace

jobjectArray getMemoryPools(JNIEnv* env, jobject manager) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) -> Result<Object*> {
    const Manager* only = manager != nullptr ? &kManagers[SIPHON_TRY(indexOf(thread, kManagerKind, manager))] : nullptr;
    return listBeans(thread, kPoolKind, [&](int pool) { return only == nullptr || only->manages(pool); });
  });
}

jobjectArray getMemoryManagers(JNIEnv* env, jobject pool) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) -> Result<Object*> {
    const int only = pool != nullptr ? SIPHON_TRY(indexOf(thread, kPoolKind, pool)) : 0;
    return listBeans(thread, kManagerKind,
                     [&](int manager) { return pool == nullptr || kManagers[manager].manages(only); });
  });
}

jobject getMemoryPoolUsage(JNIEnv* env, jobject pool) {
  return withPool<jobject>(env, pool, [](Thread& thread, int index) {
    return newPoolUsage(thread, index, usageIn(takeHeapSnapshot(), index));
  });
}

jobject getPeakMemoryPoolUsage(JNIEnv* env, jobject pool) {
  return withPool<jobject>(env, pool, [](Thread& thread, int index) {
    return newPoolUsage(thread, index,
                        index == kCodePool ? codeUsage(std::max(peakCodeBytes.load(), CodeCache::usedBytes()))
                                           : peakUsage(static_cast<MemoryPool>(index)));
  });
}

jboolean resetPeakPoolUsage(JNIEnv* env, jobject pool) {
  return withPool<jboolean>(env, pool, [](Thread& /*thread*/, int index) -> Result<bool> {
    if (index == kCodePool) {
      peakCodeBytes = CodeCache::usedBytes();
    } else {
      resetPeakUsage(static_cast<MemoryPool>(index));
    }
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

void setPoolSensor(JNIEnv* env, jobject /*pool*/, jint /*thresholdType*/, jobject /*sensor*/) {
  refuse(env, "memory thresholds");
}

jlong setPoolThreshold(JNIEnv* env, jobject /*pool*/, jint /*thresholdType*/, jlong /*threshold*/) {
  refuse(env, "memory thresholds");
  return kUndefined;
}

void setGcNotificationEnabled(JNIEnv* env, jobject /*manager*/, jboolean enabled) {
  if (enabled != JNI_FALSE) refuse(env, "notifications of collections");
}

jint getGcExtAttributeInfo(JNIEnv* /*env*/, jobject /*manager*/, GcAttributeInfo* info, jint count) {
  if (count < 1) return 0;
  *info = {"GcThreadCount", 'I', "Number of GC threads"};
  return 1;
}

void getLastGcStat(JNIEnv* env, jobject manager, GcStat* stat) {
  enterVm(env, [&](Thread& thread) -> Result<void> {
    const int collector = SIPHON_TRY(indexOf(thread, kManagerKind, manager));
    const CollectionRecord record = lastCollection(collector == kFullCollector);
    const CollectorTotals& totals = totalsOf(record.after, collector);
    stat->index = static_cast<jlong>(totals.count);
    if (totals.count == 0) return {};
    stat->startMillis = (totals.lastStartNanos - statistics.startNanos) / kNanosPerMilli;
    stat->endMillis = (totals.lastEndNanos - statistics.startNanos) / kNanosPerMilli;
    stat->extraValueCount = stat->extraValuesSize > 0 ? 1 : -1;
    if (stat->extraValuesSize > 0) stat->extraValues[0].i = 1;
    SIPHON_TRY(fillUsages(thread, handleOf<ObjectArray>(stat->usageBefore), record.before));
    return fillUsages(thread, handleOf<ObjectArray>(stat->usageAfter), record.after);
  });
}

jlong getCollectorAttribute(JNIEnv* env, jobject manager, jint attribute) {
  return enterVm<jlong>(env, [&](Thread& thread) -> Result<int64_t> {
    const CollectorTotals totals = totalsOf(takeHeapSnapshot(), SIPHON_TRY(indexOf(thread, kManagerKind, manager)));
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
