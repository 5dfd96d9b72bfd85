#include "vm/runtime/thread_control.h"

#include "vm/runtime/java_thread.h"
#include "vm/thread/parking.h"

namespace siphon {
namespace {

/// How often a suspender looks whether its target has ceased to run.
constexpr int64_t kRecheckNanos = 100'000;

bool isRunning(const Object* javaThread) {
  bool running = false;
  withLiveThread(javaThread,
                 [&](Thread& target) { running = target.isSuspended && target.state == ThreadState::kRunning; });
  return running;
}

void awaitWakeUp(Thread& thread, Deadline deadline) {
  StateScope blocked(thread, ThreadState::kBlocked);
  thread.wakeUp.await(deadline);
}

}  // namespace

Result<void> stopThread(Thread& thread, Handle<> javaThread, Handle<> exception) {
  if (javaThread.get() == thread.javaThread.get()) {
    thread.pendingException = Ref::to(exception.get());
    return Thrown{};
  }
  javaThread->set(offsets.Thread_stillborn, true);
  withLiveThread(javaThread.get(), [&](Thread& target) {
    std::atomic_ref(target.stopException.bits) = Ref::to(exception.get()).bits;
    target.stackLimit = Thread::kPoisonedLimit;
    std::atomic_ref(*javaThread->addressAt<bool>(offsets.Thread_interrupted)) = true;
    wakeForInterrupt(target);
  });
  return {};
}

Result<void> suspendThread(Thread& thread, Handle<> javaThread) {
  withLiveThread(javaThread.get(), [](Thread& target) {
    target.isSuspended = true;
    target.stackLimit = Thread::kPoisonedLimit;
  });
  Thread::fenceRemotely();
  // The target may be this thread, or be suspending it in turn.
  for (;;) {
    SIPHON_TRY(obeyRequests(thread));
    if (!isRunning(javaThread.get())) return {};
    awaitWakeUp(thread, Deadline::afterNanos(kRecheckNanos));
  }
}

void resumeThread(Thread& /*thread*/, Object* javaThread) {
  withLiveThread(javaThread, [](Thread& target) {
    if (target.isSuspended.exchange(false)) target.wakeUp.give();
  });
}

Result<void> obeyRequestsSlowly(Thread& thread) {
  while (thread.isSuspended) awaitWakeUp(thread, Deadline());
  const uint32_t exception = std::atomic_ref(thread.stopException.bits).exchange(0);
  if (exception == 0) return {};
  thread.pendingException.bits = exception;
  return Thrown{};
}

}  // namespace siphon
