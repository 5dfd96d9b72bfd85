#include "vm/thread/monitor.h"

#include <algorithm>
#include <span>

#include "vm/base/assert.h"
#include "vm/thread/monitor_table.h"
#include "vm/thread/safepoint.h"

// Invariants of a lock stack, on which the generated fast paths rely: an object on it is thin-locked by that thread, or
// has been inflated with an anonymous owner; and it is there once for each time that it is held, in adjacent entries.
namespace siphon {
namespace {

std::atomic_ref<uint32_t> markOf(const Object* object) { return std::atomic_ref(*object->markAddress()); }

uint32_t lockBitsOf(const Object* object) { return markOf(object).load(std::memory_order_acquire) & mark::kLockMask; }

bool changeLockBits(const Object* object, uint32_t from, uint32_t to) {
  for (uint32_t word = markOf(object).load(); (word & mark::kLockMask) == from;) {
    if (markOf(object).compare_exchange_weak(word, (word & ~mark::kLockMask) | to)) return true;
  }
  return false;
}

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

/// Moves the thread's holds of the object, if any, from its lock stack to the monitor.
InflatedMonitor& inflateAndClaim(Thread& thread, Object* object) {
  InflatedMonitor& monitor = MonitorTable::inflate(thread, object);
  if (std::span<Ref> entries = entriesOf(thread.lockStack, object); !entries.empty()) {
    monitor.claim(thread, entries.size());
    removeEntries(thread.lockStack, entries);
  }
  return monitor;
}

/// Null unless the object is inflated and the thread holds it.
InflatedMonitor* ownedMonitor(Thread& thread, Object* object) {
  if (lockBitsOf(object) != mark::kInflated) return nullptr;
  InflatedMonitor& monitor = inflateAndClaim(thread, object);
  return monitor.owner() == thread.id ? &monitor : nullptr;
}

/// Gives a holder on another core the time to finish, since an inflated lock is slower until the next collection.
bool lockThinly(const Object* object) {
  bool locked = false;
  spinUntil([&] {
    locked = changeLockBits(object, mark::kUnlocked, mark::kThinLocked);
    return locked || lockBitsOf(object) == mark::kInflated;
  });
  return locked;
}

}  // namespace

void monitorEnter(Thread& thread, Handle<> object) {
  SIPHON_CHECK(object.slot() != nullptr);
  LockStack& stack = thread.lockStack;
  if (lockBitsOf(object.get()) != mark::kInflated) {
    // The outermost lock is the one that will be released last.
    if (stack.size == LockStack::kCapacity) inflateAndClaim(thread, stack.entries[0].get());
    std::span<Ref> entries = entriesOf(stack, object.get());
    if (!entries.empty() || lockThinly(object.get())) return insertEntry(stack, entries.data(), object.get());
  }
  inflateAndClaim(thread, object.get()).enter(thread);
}

bool monitorExit(Thread& thread, Object* object) {
  std::span<Ref> entries = entriesOf(thread.lockStack, object);
  if (entries.size() > 1 || (entries.size() == 1 && changeLockBits(object, mark::kThinLocked, mark::kUnlocked))) {
    removeEntries(thread.lockStack, entries.last(1));
    return true;
  }
  InflatedMonitor* monitor = ownedMonitor(thread, object);
  if (monitor != nullptr) monitor->exit(thread);
  return monitor != nullptr;
}

bool holdsLock(Thread& thread, Object* object) {
  return !entriesOf(thread.lockStack, object).empty() || ownedMonitor(thread, object) != nullptr;
}

WaitResult monitorWait(Thread& thread, Handle<> object, int64_t millis) {
  if (!holdsLock(thread, object.get())) return WaitResult::kNotOwner;
  if (thread.takeInterrupt()) return WaitResult::kInterrupted;
  Deadline deadline = millis == 0 ? Deadline() : Deadline::afterMillis(millis);
  // A thread that has used up a notification returns normally, and keeps its interrupt.
  bool notified = inflateAndClaim(thread, object.get()).wait(thread, deadline);
  return !notified && thread.takeInterrupt() ? WaitResult::kInterrupted : WaitResult::kDone;
}

bool monitorNotify(Thread& thread, Object* object, bool all) {
  // Waiting inflates, and a monitor with waiters stays inflated: a lock that was taken thinly has none.
  if (!entriesOf(thread.lockStack, object).empty()) return true;
  InflatedMonitor* monitor = ownedMonitor(thread, object);
  if (monitor != nullptr) monitor->notify(all);
  return monitor != nullptr;
}

void releaseAllMonitors(Thread& thread) {
  while (thread.lockStack.size > 0) monitorExit(thread, thread.lockStack.entries[0].get());
  if (thread.inflatedMonitorsHeld == 0) return;
  MonitorTable::forEach([&](InflatedMonitor& monitor) {
    if (monitor.owner() == thread.id) monitor.exitFully(thread);
  });
}

Thread* monitorOwner(const Object* object) {
  uint64_t id = lockBitsOf(object) == mark::kInflated ? MonitorTable::find(object).owner() : 0;
  Thread* owner = nullptr;
  forEachThread([&](Thread& thread) {
    if (thread.id == id || !entriesOf(thread.lockStack, object).empty()) owner = &thread;
  });
  return owner;
}

int32_t identityHash(Thread& thread, Object* object) {
  uint32_t word = markOf(object).load(std::memory_order_relaxed);
  while (word >> mark::kHashShift == 0) {
    uint32_t& seed = thread.hashSeed;  // Marsaglia's xorshift.
    seed ^= seed << 13;
    seed ^= seed >> 17;
    seed ^= seed << 5;
    uint32_t hashed = word | seed << mark::kHashShift;
    if (markOf(object).compare_exchange_strong(word, hashed)) word = hashed;
  }
  return static_cast<int32_t>(word >> mark::kHashShift);
}

}  // namespace siphon
