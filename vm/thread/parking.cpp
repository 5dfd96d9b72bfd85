#include "vm/thread/parking.h"

#include <sched.h>

#include "vm/thread/stall_scope.h"

namespace siphon {

void park(Thread& thread, bool absolute, int64_t time) {
  if (thread.parkPermit.take() || thread.isInterrupted() || time < 0 || (absolute && time == 0)) return;
  Deadline deadline;
  if (time != 0) deadline = absolute ? Deadline::atEpochMillis(time) : Deadline::afterNanos(time);
  StallScope stall(thread, time != 0 ? ThreadStatus::kTimedParked : ThreadStatus::kParked);
  StateScope blocked(thread, ThreadState::kBlocked);
  if (!spinUntil([&] { return thread.parkPermit.take(); })) thread.parkPermit.await(deadline);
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
