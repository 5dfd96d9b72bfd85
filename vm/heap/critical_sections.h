#pragma once

#include "vm/thread/thread.h"

namespace siphon {

/// Runs `action` at a safepoint at which no thread is in a critical section, so that it may move objects. Returns
/// false, without running it, if the thread's own state keeps it from waiting for that.
bool withHeapStopped(Thread& thread, const char* reason, FunctionRef<void()> action);

}  // namespace siphon
