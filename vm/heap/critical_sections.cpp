#include "vm/heap/critical_sections.h"

#include "vm/heap/heap.h"
#include "vm/thread/safepoint.h"

namespace siphon {
namespace {

/// Changed only by running threads, so it is exact at a safepoint.
constinit FutexWord criticalThreads = 0;
/// While there are any, no thread starts a critical section.
constinit FutexWord waitingCollectors = 0;

void awaitZero(Thread& thread, FutexWord& count) {
  for (uint32_t seen = 0; (seen = count) != 0;) {
    StateScope blocked(thread, ThreadState::kBlocked);
    futexWait(count, seen);
  }
}

bool runUnlessCritical(Thread& thread, const char* reason, FunctionRef<void()> action) {
  SafepointScope safepoint(thread, reason);
  if (criticalThreads != 0) return false;
  action();
  return true;
}

}  // namespace

bool withHeapStopped(Thread& thread, const char* reason, FunctionRef<void()> action) {
  if (thread.criticalDepth > 0) return false;
  if (criticalThreads == 0 && runUnlessCritical(thread, reason, action)) return true;
  if (holdsSafepoint(thread)) return false;
  waitingCollectors++;
  do {
    awaitZero(thread, criticalThreads);
  } while (!runUnlessCritical(thread, reason, action));
  if (--waitingCollectors == 0) futexWake(&waitingCollectors);
  return true;
}

void Heap::enterCritical(Thread& thread) {
  if (thread.criticalDepth++ > 0) return;
  awaitZero(thread, waitingCollectors);
  criticalThreads++;
}

void Heap::exitCritical(Thread& thread) {
  if (thread.criticalDepth == 0 || --thread.criticalDepth > 0) return;
  if (--criticalThreads == 0 && waitingCollectors != 0) futexWake(&criticalThreads);
}

}  // namespace siphon
