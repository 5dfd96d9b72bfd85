#pragma once

#include <vector>

#include "vm/thread/thread.h"

// What one thread can learn of the others, for the management beans and thread dumps.
namespace siphon {

/// The lock that holds a thread up: a monitor, or the blocker that it is parked on.
struct LockWait {
  Object* lock = nullptr;
  /// A java.lang.Thread, or null.
  Object* owner = nullptr;
};

/// At a safepoint.
LockWait lockWaitOf(const Thread& thread);
/// The same but for monitors, so it needs no safepoint.
LockWait parkWaitOf(const Thread& thread);
/// The java.lang.Thread that owns an AbstractOwnableSynchronizer; null for any other object.
Object* synchronizerOwner(const Object* object);
/// At a safepoint. Each cycle of threads that wait for a lock of the next.
std::vector<std::vector<Thread*>> findDeadlocks(bool monitorsOnly);

/// Nanoseconds on a processor. The thread is kept from detaching.
int64_t cpuTimeOf(const Thread& thread, bool withSystemTime);

}  // namespace siphon
