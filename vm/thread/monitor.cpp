#include "vm/thread/monitor.h"

#include <algorithm>

#include "vm/base/assert.h"
#include "vm/object/known.h"
#include "vm/thread/lock_bits.h"
#include "vm/thread/monitor_table.h"
#include "vm/thread/safepoint.h"

namespace siphon {

void monitorEnter(Thread& thread, Handle<> object) {
  SIPHON_CHECK(object.slot() != nullptr);
  const bool isHeld = lock_bits::of(object.get()) != mark::kUnlocked && holdsLock(thread, object.get());
  if (!isHeld && !lock_bits::tryLockForAWhile(object.get()))
    MonitorTable::inflate(thread, object.get()).acquire(thread);
  thread.lockStack.push({Ref::to(object.get()), isHeld ? 1U : 0U});
}

bool monitorExit(Thread& thread, Object* object) {
  LockStack::Entry* entry = thread.lockStack.find(object);
  if (entry == nullptr) return false;
  if (entry->isRepeated == 0 && !lock_bits::change(object, mark::kLocked, mark::kUnlocked)) {
    MonitorTable::find(object)->release();
  }
  thread.lockStack.remove(entry);
  return true;
}

bool holdsLock(Thread& thread, const Object* object) { return thread.lockStack.find(object) != nullptr; }

WaitResult monitorWait(Thread& thread, Handle<> object, int64_t millis) {
  if (!holdsLock(thread, object.get())) return WaitResult::kNotOwner;
  if (thread.takeInterrupt()) return WaitResult::kInterrupted;
  Deadline deadline = millis == 0 ? Deadline() : Deadline::afterMillis(millis);
  // A thread that has used up a notification returns normally, and keeps its interrupt.
  bool notified = MonitorTable::inflate(thread, object.get()).wait(thread, deadline);
  return !notified && thread.takeInterrupt() ? WaitResult::kInterrupted : WaitResult::kDone;
}

bool monitorNotify(Thread& thread, Object* object, bool all) {
  if (!holdsLock(thread, object)) return false;
  if (InflatedMonitor* monitor = MonitorTable::find(object)) monitor->notify(all);
  return true;
}

void releaseAllMonitors(Thread& thread) {
  while (!thread.lockStack.entries().empty()) monitorExit(thread, thread.lockStack.entries().back().object.get());
}

Thread* monitorOwner(const Object* object) {
  Thread* owner = nullptr;
  forEachThread([&](Thread& thread) {
    if (thread.waitingOn.get() != object && holdsLock(thread, object)) owner = &thread;
  });
  return owner;
}

int32_t identityHash(Thread& thread, Object* object) {
  if (thread.hashSeed == 0) {
    // By Java's own id, which the VM's threads do not use up: how many of those have started depends on the cache.
    const int64_t id = thread.javaThread.isNull() ? 0 : thread.javaThread.get()->get<int64_t>(offsets.Thread_tid);
    thread.hashSeed = static_cast<uint32_t>(std::max<int64_t>(id, 1) * 0x9E3779B9) | 1;  // Never zero.
  }
  return identityHashFrom(thread.hashSeed, object);
}

int32_t identityHashFrom(uint32_t& seed, Object* object) {
  static_assert(mark::kHashShift == 7);
  uint32_t word = lock_bits::markOf(object).load(std::memory_order_relaxed);
  while (word >> mark::kHashShift == 0) {
    seed ^= seed << 13;  // Marsaglia's xorshift.
    seed ^= seed >> 17;
    seed ^= seed << 5;
    uint32_t hashed = word | seed << mark::kHashShift;
    // The hash begins in the byte that a release rewrites.
    if ((word & mark::kLocked) != 0) hashed &= ~(uint32_t{1} << mark::kHashShift);
    if (lock_bits::markOf(object).compare_exchange_strong(word, hashed)) word = hashed;
  }
  return static_cast<int32_t>(word >> mark::kHashShift);
}

}  // namespace siphon
