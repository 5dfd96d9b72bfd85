#include "vm/thread/parking.h"

#include <sched.h>

#include "vm/object/class.h"
#include "vm/object/known.h"
#include "vm/thread/stall_scope.h"

namespace siphon {
namespace {

/// Such a lock is not handed over, and its holder often takes it again. A waiter that comes back quickly only fights
/// for it, which can make all of them three times as slow.
bool waitsForUnfairLock(const Thread& thread) {
  const Object* self = thread.javaThread.get();
  const Object* blocker = self != nullptr ? self->getObject(offsets.Thread_parkBlocker) : nullptr;
  return blocker != nullptr && blocker->type()->name == "java/util/concurrent/locks/ReentrantLock$NonfairSync";
}

}  // namespace

void park(Thread& thread, bool absolute, int64_t time) {
  if (thread.parkPermit.take() || thread.isInterrupted() || time < 0 || (absolute && time == 0)) return;
  Deadline deadline;
  if (time != 0) deadline = absolute ? Deadline::atEpochMillis(time) : Deadline::afterNanos(time);
  StallScope stall(thread, time != 0 ? ThreadStatus::kTimedParked : ThreadStatus::kParked);
  const bool spins = !waitsForUnfairLock(thread);
  StateScope blocked(thread, ThreadState::kBlocked);
  if (!spins || !spinUntil([&] { return thread.parkPermit.take(); })) thread.parkPermit.await(deadline);
}

void unpark(Thread& target) { target.parkPermit.give(); }

bool sleepMillis(Thread& thread, int64_t millis) {
  if (thread.takeInterrupt()) return false;
  Deadline deadline = Deadline::afterMillis(millis);
  StallScope stall(thread, ThreadStatus::kSleeping);
  do {
    StateScope blocked(thread, ThreadState::kBlocked);
    if (millis == 0) {
      sched_yield();
    } else {
      thread.wakeUp.await(deadline);
    }
  } while (!thread.isInterrupted() && !deadline.hasPassed());
  return !thread.takeInterrupt();
}

void wakeForInterrupt(Thread& target) {
  target.parkPermit.give();
  target.wakeUp.give();
}

}  // namespace siphon
