#pragma once

#include "vm/base/result.h"
#include "vm/thread/thread.h"

// Thread.stop(), suspend() and resume(). They leave a request with the target, whose stack limit stays poisoned until
// it obeys: where it holds no lock of the VM's and may throw. Those places are method entries, loop back edges, and the
// ends of sleep, wait, park and JNI methods.
namespace siphon {

/// Has the thread throw `exception`, and interrupts it. One that is not yet started will run nothing.
Result<void> stopThread(Thread& thread, Handle<> javaThread, Handle<> exception);
/// Returns once the thread has ceased to run.
Result<void> suspendThread(Thread& thread, Handle<> javaThread);
void resumeThread(Thread& thread, Object* javaThread);

Result<void> obeyRequestsSlowly(Thread& thread);

/// Waits while the calling thread is suspended, and throws what it was stopped with, in place of any other exception.
inline Result<void> obeyRequests(Thread& thread) {
  if (thread.hasRequests()) [[unlikely]]
    return obeyRequestsSlowly(thread);
  return {};
}

/// A poll in Java code.
inline void pollAndObey(Thread& thread) {
  thread.poll();
  static_cast<void>(obeyRequests(thread));
}

}  // namespace siphon
