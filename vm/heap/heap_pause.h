#pragma once

#include "vm/heap/critical_sections.h"
#include "vm/heap/heap.h"
#include "vm/thread/safepoint.h"

namespace siphon {

/// Runs `action` at a safepoint. Unless the cause is kNone, a full collection comes first, in the same pause, so that
/// `action` finds no garbage.
inline void inHeapPause(Thread& thread, const char* reason, GcCause cause, FunctionRef<void()> action) {
  auto collectAndAct = [&] {
    Heap::collectFully(thread, cause);
    action();
  };
  if (cause != GcCause::kNone && withHeapStopped(thread, reason, collectAndAct)) return;
  const SafepointScope safepoint(thread, reason);
  action();
}

}  // namespace siphon
