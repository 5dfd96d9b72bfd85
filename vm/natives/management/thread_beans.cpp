#include "vm/natives/management/thread_beans.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "vm/base/clock.h"
#include "vm/heap/heap.h"
#include "vm/natives/jni_entry.h"
#include "vm/runtime/allocation.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/java_thread.h"
#include "vm/runtime/library_access.h"
#include "vm/runtime/reflection.h"
#include "vm/runtime/stack_trace.h"
#include "vm/runtime/thread_inspection.h"
#include "vm/thread/safepoint.h"

namespace siphon::thread_beans {
namespace {

constexpr int32_t kInNativeFlag = 0x400000;

constinit LibraryClass threadInfoClass("java/lang/management/ThreadInfo");

/// 0 unless it is a live Java thread.
int64_t idOf(const Thread& thread) {
  const Object* javaThread = thread.javaThread.get();
  return javaThread != nullptr && threadOf(javaThread) != nullptr ? javaThread->get<int64_t>(offsets.Thread_tid) : 0;
}

std::vector<int64_t> liveIds() {
  std::vector<int64_t> ids;
  forEachThread([&](const Thread& each) {
    if (const int64_t id = idOf(each)) ids.push_back(id);
  });
  return ids;
}

/// Finds the live threads by their Java ids. Good while the thread list is locked, or until the safepoint ends.
class ThreadsById {
 public:
  explicit ThreadsById(Thread& current) : current_(current) {}

  Thread* find(int64_t id) {
    if (id == 0) return &current_;
    // A monitor asks for one thread after another, so the index outlives the question.
    static auto& index = *new std::unordered_map<int64_t, Thread*>();
    static uint64_t removals = 0;
    if (!isRenewed_ && (removals != threadListRemovals() || (!index.contains(id) && mayBeLive(id)))) {
      isRenewed_ = true;
      removals = threadListRemovals();
      index.clear();
      forEachThread([&](Thread& each) { index[idOf(each)] = &each; });
    }
    const auto found = index.find(id);
    return found != index.end() && idOf(*found->second) == id ? found->second : nullptr;
  }

 private:
  /// One search is cheaper than a new index, but many are not.
  bool mayBeLive(int64_t id) {
    if (std::exchange(hasSearched_, true)) return true;
    bool found = false;
    forEachThread([&](const Thread& each) { found |= idOf(each) == id; });
    return found;
  }

  Thread& current_;
  bool hasSearched_ = false;
  bool isRenewed_ = false;
};

std::span<int64_t> elementsOf(jlongArray reference) {
  const Array* array = handleOf<Array>(reference).get();
  return {array->data<int64_t>(), static_cast<size_t>(array->length())};
}

// ThreadInfo.

struct DumpRequest {
  /// Negative for all frames.
  jint maxDepth;
  bool withMonitors;
  bool withSynchronizers;
};

struct Stalls {
  explicit Stalls(const StallTotals& totals)
      : count(totals.count), millis(monitorContention ? totals.nanos / kNanosPerMilli : -1) {}

  int64_t count;
  int64_t millis;
};

struct Snapshot {
  /// Outside a safepoint it has no frames and no monitor.
  Snapshot(Thread& thread, Thread& target, const DumpRequest& request, bool isAtSafepoint)
      : javaThread(thread.handle(target.javaThread.get())),
        state(javaThread->get<int32_t>(offsets.Thread_threadStatus) |
              (target.state == ThreadState::kInNative ? kInNativeFlag : 0)),
        blocked(target.blocked),
        waited(target.waited) {
    if (isAtSafepoint) frames = captureFrames(thread, target, request.maxDepth < 0 ? SIZE_MAX : request.maxDepth);
    const LockWait wait = isAtSafepoint ? lockWaitOf(target) : parkWaitOf(target);
    lock = thread.handle(wait.lock);
    lockOwner = thread.handle(wait.owner);
    if (!request.withMonitors) return;
    forEachHeldLock(target, [&](int depth, Object* object) {
      if (object == target.blockedOn.get() || object == target.waitingOn.get()) return;
      monitors.push_back(thread.handle(object));
      monitorDepths.push_back(static_cast<size_t>(depth) < frames.size() ? depth : -1);
    });
  }

  Handle<> javaThread;
  int32_t state;
  Stalls blocked;
  Stalls waited;
  std::vector<JavaFrame> frames;
  Handle<> lock;
  Handle<> lockOwner;
  std::vector<Handle<>> monitors;
  std::vector<int32_t> monitorDepths;
  std::vector<Handle<>> synchronizers;
};

using Snapshots = std::vector<std::optional<Snapshot>>;

void addSynchronizers(Thread& thread, Snapshots& snapshots) {
  std::unordered_map<const Object*, std::vector<Handle<>>> owned;
  Heap::forEachObject([&](Object* object) {
    if (const Object* owner = synchronizerOwner(object)) owned[owner].push_back(thread.handle(object));
  });
  for (std::optional<Snapshot>& snapshot : snapshots) {
    if (snapshot) snapshot->synchronizers = owned[snapshot->javaThread.get()];
  }
}

Snapshots snapshotEach(Thread& thread, jlongArray ids, const DumpRequest& request, bool isAtSafepoint) {
  Snapshots snapshots;
  ThreadsById threads(thread);
  std::vector<int64_t> all = ids != nullptr ? std::vector<int64_t>() : liveIds();
  for (const int64_t id : ids != nullptr ? elementsOf(ids) : std::span(all)) {
    snapshots.emplace_back();
    if (Thread* target = threads.find(id)) snapshots.back().emplace(thread, *target, request, isAtSafepoint);
  }
  return snapshots;
}

bool wantsMonitor(const std::optional<Snapshot>& snapshot) {
  const auto status = static_cast<ThreadStatus>(snapshot ? snapshot->state & ~kInNativeFlag : 0);
  return status == ThreadStatus::kBlockedOnMonitor || status == ThreadStatus::kWaiting ||
         status == ThreadStatus::kTimedWaiting;
}

/// The states alone are read without stopping the program, unless the owner of a monitor has to be found.
Snapshots takeSnapshots(Thread& thread, jlongArray ids, const DumpRequest& request) {
  Snapshots snapshots;
  if (request.maxDepth == 0 && !request.withMonitors && !request.withSynchronizers) {
    withThreadListLocked([&] { snapshots = snapshotEach(thread, ids, request, false); });
    if (std::ranges::none_of(snapshots, wantsMonitor)) return snapshots;
  }
  SafepointScope safepoint(thread, "ThreadDump");
  snapshots = snapshotEach(thread, ids, request, true);
  if (request.withSynchronizers) addSynchronizers(thread, snapshots);
  return snapshots;
}

Result<Object*> arrayOf(Thread& thread, KnownClass element, const std::vector<Handle<>>& objects) {
  return makeObjectArray(thread, *known(element), objects.size(),
                         [&](size_t i) -> Result<Object*> { return objects[i].get(); });
}

Result<Object*> makeThreadInfo(Thread& thread, const std::optional<Snapshot>& snapshot) {
  if (!snapshot) return nullptr;
  HandleScope scope(thread);
  Handle<> trace = thread.handle(SIPHON_TRY(newStackTrace(thread, snapshot->frames)));
  Handle<> monitors = thread.handle(SIPHON_TRY(arrayOf(thread, KnownClass::kObject, snapshot->monitors)));
  Handle<> synchronizers = thread.handle(SIPHON_TRY(arrayOf(thread, KnownClass::kObject, snapshot->synchronizers)));
  Handle<Array> depths =
      thread.handle(SIPHON_TRY(newPrimitiveArray(thread, BasicType::kInt, snapshot->monitorDepths.size())));
  std::ranges::copy(snapshot->monitorDepths, depths->data<int32_t>());
  return construct(thread, *SIPHON_TRY(threadInfoClass.load(thread)),
                   "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;"
                   "[Ljava/lang/Object;[I[Ljava/lang/Object;)V",
                   {snapshot->javaThread, snapshot->state, snapshot->lock, snapshot->lockOwner, snapshot->blocked.count,
                    snapshot->blocked.millis, snapshot->waited.count, snapshot->waited.millis, trace, monitors, depths,
                    synchronizers});
}

// One number for each thread.

using Measure = FunctionRef<int64_t(const Thread&)>;

void measureThreads(Thread& thread, std::span<const int64_t> ids, std::span<int64_t> results, Measure measure) {
  withThreadListLocked([&] {
    ThreadsById threads(thread);
    for (size_t i = 0; i < ids.size(); i++) {
      const Thread* target = threads.find(ids[i]);
      results[i] = target != nullptr ? measure(*target) : -1;
    }
  });
}

jlong measureOne(JNIEnv* env, int64_t id, Measure measure) {
  return enterVm<jlong>(env, [&](Thread& thread) {
    if (id == 0) return measure(thread);
    int64_t result = 0;
    measureThreads(thread, {&id, 1}, {&result, 1}, measure);
    return result;
  });
}

void measureEach(JNIEnv* env, jlongArray ids, jlongArray results, Measure measure) {
  enterVm(env, [&](Thread& thread) { measureThreads(thread, elementsOf(ids), elementsOf(results), measure); });
}

constexpr auto kAllocatedBytes = [](const Thread& thread) -> int64_t { return thread.allocatedBytes(); };

}  // namespace

jint getThreadInfo(JNIEnv* env, jlongArray ids, jint maxDepth, jobjectArray infos) {
  return enterVm<jint>(env, [&](Thread& thread) -> Result<jint> {
    int32_t index = 0;
    for (const std::optional<Snapshot>& snapshot : takeSnapshots(thread, ids, {maxDepth, false, false})) {
      const Object* info = SIPHON_TRY(makeThreadInfo(thread, snapshot));
      handleOf<ObjectArray>(infos)->put(index++, info);
    }
    return 0;
  });
}

jobjectArray dumpThreads(JNIEnv* env, jlongArray ids, jboolean withMonitors, jboolean withSynchronizers,
                         jint maxDepth) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) -> Result<Object*> {
    const Snapshots snapshots = takeSnapshots(thread, ids, {maxDepth, withMonitors != 0, withSynchronizers != 0});
    return makeObjectArray(thread, *SIPHON_TRY(threadInfoClass.load(thread)), snapshots.size(),
                           [&](size_t i) { return makeThreadInfo(thread, snapshots[i]); });
  });
}

jobjectArray findDeadlockedThreads(JNIEnv* env, jboolean monitorsOnly) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) -> Result<Object*> {
    std::vector<Handle<>> deadlocked;
    {
      SafepointScope safepoint(thread, "FindDeadlocks");
      for (const std::vector<Thread*>& cycle : findDeadlocks(monitorsOnly != 0)) {
        for (const Thread* member : cycle) deadlocked.push_back(thread.handle(member->javaThread.get()));
      }
    }
    if (deadlocked.empty()) return nullptr;
    return arrayOf(thread, KnownClass::kThread, deadlocked);
  });
}

jlong getCpuTime(JNIEnv* env, jlong id, jboolean withSystemTime) {
  return measureOne(env, id, [&](const Thread& thread) { return cpuTimeOf(thread, withSystemTime != 0); });
}

void getCpuTimes(JNIEnv* env, jlongArray ids, jlongArray times, jboolean withSystemTime) {
  measureEach(env, ids, times, [&](const Thread& thread) { return cpuTimeOf(thread, withSystemTime != 0); });
}

jlong getAllocatedBytes(JNIEnv* env, jlong id) { return measureOne(env, id, kAllocatedBytes); }

void getAllocatedBytesOfEach(JNIEnv* env, jlongArray ids, jlongArray sizes) {
  measureEach(env, ids, sizes, kAllocatedBytes);
}

jlong getTotalAllocatedBytes(JNIEnv* env) {
  return enterVm<jlong>(env, [](Thread& /*thread*/) {
    uint64_t total = 0;
    withThreadListLocked([&] {
      total = bytesOfEndedThreads;
      forEachThread([&](const Thread& each) { total += each.allocatedBytes(); });
    });
    return total;
  });
}

void resetContentionTimes(JNIEnv* env, jlong id) {
  enterVm(env, [&](Thread& thread) {
    withThreadListLocked([&] {
      const Thread* only = ThreadsById(thread).find(id);
      forEachThread([&](Thread& each) {
        if (id == 0 || &each == only) each.blocked.nanos = each.waited.nanos = 0;
      });
    });
  });
}

}  // namespace siphon::thread_beans
