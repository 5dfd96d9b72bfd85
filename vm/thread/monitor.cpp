#include "vm/thread/monitor.h"

#include <algorithm>
#include <span>

#include "vm/base/assert.h"
#include "vm/object/known.h"
#include "vm/thread/lock_bits.h"
#include "vm/thread/monitor_table.h"
#include "vm/thread/safepoint.h"

// Invariants of a lock stack, on which the generated fast paths rely: an object on it is locked by that thread, unless
// the thread is in wait() on it; and it is there once for each time that it is held, in adjacent entries.
namespace siphon {
namespace {

/// Empty, at the top of the stack, if there are none.
std::span<Ref> entriesOf(LockStack& stack, const Object* object) {
  Ref* end = stack.entries + stack.size;
  Ref* first = std::find(stack.entries, end, Ref::to(object));
  return {first, std::find_if(first, end, [&](Ref entry) { return entry != *first; })};
}

void insertEntry(LockStack& stack, Ref* place, const Object* object) {
  Ref* end = stack.entries + stack.size++;
  std::copy_backward(place, end, end + 1);
  *place = Ref::to(object);
}

void removeEntries(LockStack& stack, std::span<Ref> entries) {
  std::copy(entries.data() + entries.size(), stack.entries + stack.size, entries.data());
  stack.size -= entries.size();
}

/// Moves the holds of the outermost lock, which will be released last, from the lock stack to its monitor.
void spillOutermost(Thread& thread) {
  Object* object = thread.lockStack.entries[0].get();
  InflatedMonitor& monitor = MonitorTable::inflate(thread, object);
  const std::span<Ref> entries = entriesOf(thread.lockStack, object);
  monitor.spilledOwner = thread.id;
  monitor.spilledHolds = entries.size();
  thread.spilledLocks++;
  removeEntries(thread.lockStack, entries);
}

/// Null unless the thread holds the object, and counts its holds there.
InflatedMonitor* spilledMonitor(const Thread& thread, const Object* object) {
  InflatedMonitor* monitor = thread.spilledLocks > 0 ? MonitorTable::find(object) : nullptr;
  return monitor != nullptr && monitor->spilledOwner == thread.id ? monitor : nullptr;
}

void releaseSpilled(Thread& thread, InflatedMonitor& monitor) {
  thread.spilledLocks--;
  monitor.spilledOwner = 0;
  monitor.release();
}

}  // namespace

void monitorEnter(Thread& thread, Handle<> object) {
  SIPHON_CHECK(object.slot() != nullptr);
  LockStack& stack = thread.lockStack;
  if (stack.size == LockStack::kCapacity) spillOutermost(thread);
  if (InflatedMonitor* monitor = spilledMonitor(thread, object.get())) {
    monitor->spilledHolds++;
    return;
  }
  const std::span<Ref> entries = entriesOf(stack, object.get());
  if (entries.empty() && !lock_bits::tryLockForAWhile(object.get())) {
    MonitorTable::inflate(thread, object.get()).acquire(thread);
  }
  insertEntry(stack, entries.data(), object.get());
}

bool monitorExit(Thread& thread, Object* object) {
  if (const std::span<Ref> entries = entriesOf(thread.lockStack, object); !entries.empty()) {
    if (entries.size() == 1 && !lock_bits::change(object, mark::kLocked, mark::kUnlocked)) {
      MonitorTable::find(object)->release();
    }
    removeEntries(thread.lockStack, entries.last(1));
    return true;
  }
  InflatedMonitor* monitor = spilledMonitor(thread, object);
  if (monitor != nullptr && --monitor->spilledHolds == 0) releaseSpilled(thread, *monitor);
  return monitor != nullptr;
}

bool holdsLock(Thread& thread, const Object* object) {
  return !entriesOf(thread.lockStack, object).empty() || spilledMonitor(thread, object) != nullptr;
}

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
  while (thread.lockStack.size > 0) monitorExit(thread, thread.lockStack.entries[0].get());
  if (thread.spilledLocks == 0) return;
  MonitorTable::forEach([&](InflatedMonitor& monitor) {
    if (monitor.spilledOwner == thread.id) releaseSpilled(thread, monitor);
  });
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
