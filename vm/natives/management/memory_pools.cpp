#include "vm/natives/management/memory_pools.h"

#include <algorithm>
#include <atomic>
#include <vector>

#include "vm/base/flags.h"
#include "vm/base/statistics.h"
#include "vm/code/code_cache.h"
#include "vm/natives/jni_entry.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/library_access.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/reflection.h"
#include "vm/runtime/strings.h"

namespace siphon::memory_beans {
namespace {

constexpr std::string_view kPoolNames[kPoolCount] = {"Eden Space", "Survivor Space",         "Tenured Gen",
                                                     "Metaspace",  "Compressed Class Space", "CodeCache"};
constexpr std::string_view kBeanFactory = "sun/management/ManagementFactoryHelper";

/// Global handles, made on first use.
constinit std::atomic<Ref*> poolBeans[kPoolCount];
constinit std::atomic<Ref*> managerBeans[std::size(kManagers)];
constinit std::atomic<size_t> peakCodeBytes = 0;
constinit LibraryClass usageClass("java/lang/management/MemoryUsage");

Result<Value> makePool(Thread& thread, int pool) {
  // A threshold of 0 is off. The young spaces fill up all the time, so one on their usage would say nothing.
  const int64_t usageThreshold = kManagers[kYoungCollector].manages(pool) ? kUndefined : 0;
  const int64_t collectionThreshold = isHeapPool(pool) ? 0 : kUndefined;
  Handle<String> name = thread.handle(SIPHON_TRY(newString(thread, kPoolNames[pool])));
  return callStatic(thread, kBeanFactory, "createMemoryPool",
                    "(Ljava/lang/String;ZJJ)Ljava/lang/management/MemoryPoolMXBean;",
                    {name, isHeapPool(pool), usageThreshold, collectionThreshold});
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

struct Family {
  std::span<std::atomic<Ref*>> beans;
  Result<Value> (*make)(Thread&, int);
  std::string_view interface;
};

Family familyOf(BeanKind kind) {
  return kind == BeanKind::kPool ? Family{poolBeans, makePool, "java/lang/management/MemoryPoolMXBean"}
                                 : Family{managerBeans, makeManager, "java/lang/management/MemoryManagerMXBean"};
}

SpaceUsage codeUsage(size_t used) { return {used, alignUp(used, kPageSize), 0, CodeCache::capacity()}; }

}  // namespace

Result<Object*> beanOf(Thread& thread, BeanKind kind, int index) {
  const Family family = familyOf(kind);
  std::atomic<Ref*>& bean = family.beans[index];
  if (bean == nullptr) {
    Ref* made = GlobalHandles::addStrong(SIPHON_TRY(family.make(thread, index)).asObject());
    if (Ref* none = nullptr; !bean.compare_exchange_strong(none, made)) GlobalHandles::release(made);
  }
  return bean.load()->get();
}

Result<int> indexOf(Thread& thread, BeanKind kind, jobject bean) {
  const Family family = familyOf(kind);
  for (int index = 0; index < std::ssize(family.beans); index++) {
    if (const Ref* made = family.beans[index]; made != nullptr && made->get() == handleOf(bean).get()) return index;
  }
  return throwNew(thread, KnownClass::kIllegalArgumentException, "Not a {} of this VM", family.interface);
}

Result<Object*> listBeans(Thread& thread, BeanKind kind, FunctionRef<bool(int)> isWanted) {
  const Family family = familyOf(kind);
  std::vector<int> wanted;
  for (int index = 0; index < std::ssize(family.beans); index++) {
    if (isWanted(index)) wanted.push_back(index);
  }
  return makeObjectArray(thread, *SIPHON_TRY(loadClass(thread, bootLoader(), family.interface)), wanted.size(),
                         [&](size_t i) { return beanOf(thread, kind, wanted[i]); });
}

SpaceUsage usageIn(const HeapSnapshot& snapshot, int pool) {
  if (pool != kCodePool) return snapshot.pool(static_cast<MemoryPool>(pool));
  const size_t used = CodeCache::usedBytes();
  peakCodeBytes = std::max(peakCodeBytes.load(), used);
  return codeUsage(used);
}

SpaceUsage peakUsageOf(int pool) {
  return pool == kCodePool ? codeUsage(std::max(peakCodeBytes.load(), CodeCache::usedBytes()))
                           : peakUsage(static_cast<MemoryPool>(pool));
}

void resetPeakUsageOf(int pool) {
  if (pool == kCodePool) {
    peakCodeBytes = CodeCache::usedBytes();
  } else {
    resetPeakUsage(static_cast<MemoryPool>(pool));
  }
}

Result<Object*> newUsage(Thread& thread, const SpaceUsage& usage, int64_t maximum) {
  const auto committed = static_cast<int64_t>(usage.capacity);
  return construct(thread, *SIPHON_TRY(usageClass.load(thread)), "(JJJJ)V",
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

Result<ObjectArray*> newPoolUsages(Thread& thread, const HeapSnapshot& snapshot) {
  auto make = [&](int pool) { return newPoolUsage(thread, pool, usageIn(snapshot, pool)); };
  Class& element = *SIPHON_TRY(usageClass.load(thread));
  return static_cast<ObjectArray*>(SIPHON_TRY(makeObjectArray(thread, element, kPoolCount, make)));
}

int64_t toUptimeMillis(int64_t nanos) { return (nanos - statistics.startNanos) / kNanosPerMilli; }

}  // namespace siphon::memory_beans
