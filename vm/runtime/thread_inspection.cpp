#include "vm/runtime/thread_inspection.h"

#include <algorithm>
#include <unordered_set>

#include "vm/base/clock.h"
#include "vm/runtime/java_thread.h"
#include "vm/runtime/library_access.h"
#include "vm/thread/monitor.h"
#include "vm/thread/safepoint.h"

namespace siphon {
namespace {

constexpr std::string_view kSynchronizer = "java/util/concurrent/locks/AbstractOwnableSynchronizer";

constinit LibraryField exclusiveOwnerField(kSynchronizer, "exclusiveOwnerThread");

bool isParked(const Object* javaThread) {
  const auto status = javaThread->get<ThreadStatus>(offsets.Thread_threadStatus);
  return status == ThreadStatus::kParked || status == ThreadStatus::kTimedParked;
}

/// The thread that must move before this one can. One in Object.wait() needs no particular thread.
Thread* blockerOf(const Thread& thread, bool monitorsOnly) {
  if (thread.blockedOn.isNull() && (monitorsOnly || !thread.waitingOn.isNull())) return nullptr;
  const Object* owner = lockWaitOf(thread).owner;
  return owner != nullptr ? threadOf(owner) : nullptr;
}

}  // namespace

Object* synchronizerOwner(const Object* object) {
  // It extends Object, so it is second in the display of each subclass.
  const Class* root = object->type()->display[1];
  return root != nullptr && root->name == kSynchronizer ? exclusiveOwnerField.getObject(object) : nullptr;
}

LockWait lockWaitOf(const Thread& thread) {
  if (Object* monitor = (thread.blockedOn.isNull() ? thread.waitingOn : thread.blockedOn).get()) {
    const Thread* owner = monitorOwner(monitor);
    return {monitor, owner != nullptr && owner != &thread ? owner->javaThread.get() : nullptr};
  }
  return parkWaitOf(thread);
}

LockWait parkWaitOf(const Thread& thread) {
  const Object* self = thread.javaThread.get();
  Object* blocker = self != nullptr && isParked(self) ? self->getObject(offsets.Thread_parkBlocker) : nullptr;
  return {blocker, blocker != nullptr ? synchronizerOwner(blocker) : nullptr};
}

std::vector<std::vector<Thread*>> findDeadlocks(bool monitorsOnly) {
  std::vector<std::vector<Thread*>> cycles;
  std::unordered_set<const Thread*> seen;
  forEachThread([&](Thread& start) {
    std::vector<Thread*> path;
    Thread* next = &start;
    for (; next != nullptr && seen.insert(next).second; next = blockerOf(*next, monitorsOnly)) path.push_back(next);
    if (const auto loop = std::ranges::find(path, next); loop != path.end()) cycles.emplace_back(loop, path.end());
  });
  return cycles;
}

int64_t cpuTimeOf(const Thread& thread, bool withSystemTime) {
  // Linux names a thread's clocks by its complemented id, a per-thread bit, and the kind of clock.
  constexpr unsigned kPerThread = 4;
  constexpr unsigned kUserTime = 1;
  constexpr unsigned kScheduledTime = 2;
  const unsigned id = ~static_cast<unsigned>(thread.osThreadId) << 3;
  return readClockNanos(static_cast<clockid_t>(id | kPerThread | (withSystemTime ? kScheduledTime : kUserTime)));
}

}  // namespace siphon
