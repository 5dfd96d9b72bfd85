#pragma once

#include <cstdint>

#include "vm/thread/thread.h"

// Java's monitors, in full: generated code handles only uncontended locks itself. These keep the thread's
// ThreadStatus up to date, and leave exceptions to their callers.
namespace siphon {

void monitorEnter(Thread& thread, Handle<> object);
/// False if the thread does not own it. Never blocks or collects, so generated code may call it with no anchor.
bool monitorExit(Thread& thread, Object* object);
bool holdsLock(Thread& thread, const Object* object);

enum class WaitResult : uint8_t { kDone, kInterrupted, kNotOwner };

/// 0 waits without limit. kInterrupted has cleared the interrupt.
WaitResult monitorWait(Thread& thread, Handle<> object, int64_t millis);
/// False if the thread does not own it.
bool monitorNotify(Thread& thread, Object* object, bool all);

/// Unlocks all that the thread holds, as JNI asks of a thread that detaches.
void releaseAllMonitors(Thread& thread);

/// At a safepoint. Null if the object is not locked. Thread::blockedOn and waitingOn say who wants it.
Thread* monitorOwner(const Object* object);

/// Never blocks or collects.
int32_t identityHash(Thread& thread, Object* object);
/// Leaves the hashes that the thread will give as they are.
int32_t identityHashFrom(uint32_t& seed, Object* object);

}  // namespace siphon
