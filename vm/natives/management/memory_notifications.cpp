// A pause only queues its record. One thread, started when a program first asks, turns the records into notifications
// and runs the listeners; while a usage threshold is set, it also looks at the pools between collections.
#include "vm/natives/management/memory_notifications.h"

#include <algorithm>
#include <deque>
#include <mutex>
#include <optional>

#include "vm/base/statistics.h"
#include "vm/heap/collection_observer.h"
#include "vm/natives/jni_entry.h"
#include "vm/natives/management/memory_pools.h"
#include "vm/runtime/allocation.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/java_thread.h"
#include "vm/runtime/library_access.h"
#include "vm/runtime/strings.h"

namespace siphon::memory_beans {
namespace {

constexpr int64_t kPollMillis = 50;
/// Beyond this a listener that has fallen behind loses the oldest.
constexpr size_t kMostQueued = 4096;

struct Threshold {
  bool isSet() const { return bytes != 0; }

  /// A global handle to a sun.management.Sensor. The library gives it before the first threshold.
  std::atomic<Ref*> sensor = nullptr;
  std::atomic<int64_t> bytes = 0;
  /// The notification thread's.
  bool isExceeded = false;
};

struct Collection {
  CollectionRecord record;
  int collector;
};

struct Queue {
  std::mutex mutex;
  std::deque<Collection> collections;
};

constinit Threshold usageThresholds[kPoolCount];
constinit Threshold collectionThresholds[kPoolCount];
constinit std::atomic<bool> isAnnounced[kFullCollector + 1];
constinit WakeSignal work;
constinit LibraryClass gcInfoClass("com/sun/management/GcInfo");

Queue& queue() {
  static Queue& never = *new Queue;  // Never destroyed: the thread runs on while the process exits.
  return never;
}

void enqueue(const CollectionRecord& record, bool full) {
  const std::lock_guard lock(queue().mutex);
  if (queue().collections.size() == kMostQueued) queue().collections.pop_front();
  queue().collections.push_back({record, full ? kFullCollector : kYoungCollector});
  work.give();
}

std::optional<Collection> dequeue() {
  const std::lock_guard lock(queue().mutex);
  if (queue().collections.empty()) return std::nullopt;
  const Collection oldest = queue().collections.front();
  queue().collections.pop_front();
  return oldest;
}

/// A usage threshold counts each crossing; one for collections counts each that leaves the pool above it.
Result<void> check(Thread& thread, Threshold& threshold, int pool, const SpaceUsage& usage, bool countsEach) {
  const int64_t bytes = threshold.bytes;
  const bool isExceeded = bytes != 0 && static_cast<int64_t>(usage.used) >= bytes;
  const bool wasExceeded = std::exchange(threshold.isExceeded, isExceeded);
  const Handle<> sensor(threshold.sensor);
  if (isExceeded && (countsEach || !wasExceeded)) {
    // With no room for the notification's data, the crossing still counts.
    const Result<Object*> data = newPoolUsage(thread, pool, usage);
    if (!data.ok()) {
      thread.takeException();
      SIPHON_TRY(callVirtual(thread, sensor, "trigger", "(I)V", {1}));
      return {};
    }
    SIPHON_TRY(callVirtual(thread, sensor, "trigger", "(ILjava/lang/management/MemoryUsage;)V",
                           {1, thread.handle(data.value())}));
  } else if (wasExceeded && !isExceeded) {
    SIPHON_TRY(callVirtual(thread, sensor, "clear", "()V"));
  }
  return {};
}

Result<Object*> newGcInfo(Thread& thread, Handle<> bean, const Collection& collection) {
  const CollectorTotals& totals = totalsOf(collection.record.after, collection.collector);
  const Handle<> builder = thread.handle(
      SIPHON_TRY(callVirtual(thread, bean, "getGcInfoBuilder", "()Lcom/sun/management/internal/GcInfoBuilder;"))
          .asObject());
  const Handle<> before = thread.handle(SIPHON_TRY(newPoolUsages(thread, collection.record.before)));
  const Handle<> after = thread.handle(SIPHON_TRY(newPoolUsages(thread, collection.record.after)));
  const Handle<ObjectArray> extras = thread.handle(SIPHON_TRY(newObjectArray(thread, *known(KnownClass::kObject), 1)));
  const Value threadCount =
      SIPHON_TRY(callStatic(thread, "java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;", {kGcThreadCount}));
  extras->put(0, threadCount.asObject());
  return construct(thread, *SIPHON_TRY(gcInfoClass.load(thread)),
                   "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/MemoryUsage;"
                   "[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V",
                   {builder, static_cast<int64_t>(totals.count), toUptimeMillis(totals.lastStartNanos),
                    toUptimeMillis(totals.lastEndNanos), before, after, extras});
}

Result<void> announce(Thread& thread, const Collection& collection) {
  const auto& [record, collector] = collection;
  const Handle<> bean = thread.handle(SIPHON_TRY(beanOf(thread, BeanKind::kManager, collector)));
  const Handle<> info = thread.handle(SIPHON_TRY(newGcInfo(thread, bean, collection)));
  const Handle<> name = thread.handle(SIPHON_TRY(newString(thread, kManagers[collector].name)));
  const Handle<> action =
      thread.handle(SIPHON_TRY(newString(thread, collector == kFullCollector ? "end of major GC" : "end of minor GC")));
  const Handle<> cause = thread.handle(SIPHON_TRY(newString(thread, gcCauseName(record.after.lastCause))));
  const int64_t timestamp = statistics.startWallMillis + toUptimeMillis(totalsOf(record.after, collector).lastEndNanos);
  SIPHON_TRY(callVirtual(thread, bean, "createGCNotification",
                         "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V",
                         {timestamp, name, action, cause, info}));
  return {};
}

/// A listener that throws, or a full heap, costs one notification and not the thread.
void attempt(Thread& thread, FunctionRef<Result<void>()> step) {
  const HandleScope scope(thread);
  if (!step().ok()) thread.takeException();
}

void checkUsages(Thread& thread, const HeapSnapshot& heap) {
  for (int pool = 0; pool < kPoolCount; pool++) {
    attempt(thread, [&] { return check(thread, usageThresholds[pool], pool, usageIn(heap, pool), false); });
  }
}

void process(Thread& thread, const Collection& collection) {
  const auto& [before, after] = collection.record;
  checkUsages(thread, before);
  checkUsages(thread, after);
  for (int pool = 0; pool < kPoolCount; pool++) {
    if (!kManagers[collection.collector].manages(pool)) continue;
    attempt(thread, [&] { return check(thread, collectionThresholds[pool], pool, usageIn(after, pool), true); });
  }
  if (isAnnounced[collection.collector]) attempt(thread, [&] { return announce(thread, collection); });
}

[[noreturn]] void notifyForever(Thread& thread) {
  for (;;) {
    if (const std::optional<Collection> collection = dequeue()) {
      process(thread, *collection);
      continue;
    }
    // The thread is running, so no collection can come between the empty queue and this snapshot.
    checkUsages(thread, takeHeapSnapshot());
    const bool polls = std::ranges::any_of(usageThresholds, &Threshold::isSet);
    const StateScope blocked(thread, ThreadState::kBlocked);
    work.await(polls ? Deadline::afterMillis(kPollMillis) : Deadline());
  }
}

Result<void> wakeNotifier(Thread& thread) {
  static constinit std::atomic<bool> hasStarted = false;
  collectionObserver = enqueue;
  if (!hasStarted.exchange(true) && !startServiceThread(thread, "Notification Thread", notifyForever).ok()) {
    hasStarted = false;
    return Thrown{};
  }
  work.give();
  return {};
}

Result<Threshold*> thresholdOf(Thread& thread, jobject pool, ThresholdType type) {
  const int index = SIPHON_TRY(indexOf(thread, BeanKind::kPool, pool));
  return &(type <= ThresholdType::kUsageLow ? usageThresholds : collectionThresholds)[index];
}

}  // namespace

void setPoolSensor(JNIEnv* env, jobject pool, ThresholdType type, jobject sensor) {
  enterVm(env, [&](Thread& thread) -> Result<void> {
    Threshold* threshold = SIPHON_TRY(thresholdOf(thread, pool, type));
    threshold->sensor = GlobalHandles::addStrong(handleOf(sensor).get());
    return {};
  });
}

jlong setPoolThreshold(JNIEnv* env, jobject pool, ThresholdType type, jlong bytes) {
  return enterVm<jlong>(env, [&](Thread& thread) -> Result<int64_t> {
    // The library gives the low mark the value of the high one.
    const int64_t previous = SIPHON_TRY(thresholdOf(thread, pool, type))->bytes.exchange(bytes);
    SIPHON_TRY(wakeNotifier(thread));
    return previous;
  });
}

void setGcNotificationEnabled(JNIEnv* env, jobject manager, jboolean enabled) {
  enterVm(env, [&](Thread& thread) -> Result<void> {
    isAnnounced[SIPHON_TRY(indexOf(thread, BeanKind::kManager, manager))] = enabled != JNI_FALSE;
    return wakeNotifier(thread);
  });
}

}  // namespace siphon::memory_beans
