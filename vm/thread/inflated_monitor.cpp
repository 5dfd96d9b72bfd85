#include "vm/thread/inflated_monitor.h"

#include "vm/thread/lock_bits.h"
#include "vm/thread/stall_scope.h"

namespace siphon {
namespace {

/// A release that overlaps the marking of a lock may wipe the mark out and wake no one; see lock_bits.h. So whoever
/// marks it watches for a moment, and looks once more after this long.
constexpr int64_t kRecheckNanos = 2'000'000;
constexpr int kPausesOfWatching = 16;
constexpr uint32_t kMaxSpinningWaiters = 2;

}  // namespace

/// On the stack of a thread in wait(), which holds the monitor again before it returns.
struct InflatedMonitor::Waiter {
  Thread& thread;
  std::atomic<bool> wasNotified = false;
  WaiterQueue* queue = nullptr;
  Waiter* previous = nullptr;
  Waiter* next = nullptr;
};

void InflatedMonitor::WaiterQueue::add(Waiter& waiter) {
  waiter.queue = this;
  waiter.previous = last_;
  waiter.next = nullptr;
  (last_ != nullptr ? last_->next : first_) = &waiter;
  last_ = &waiter;
}

void InflatedMonitor::WaiterQueue::remove(Waiter& waiter) {
  (waiter.previous != nullptr ? waiter.previous->next : first_) = waiter.next;
  (waiter.next != nullptr ? waiter.next->previous : last_) = waiter.previous;
  waiter.queue = nullptr;
}

InflatedMonitor::Waiter* InflatedMonitor::WaiterQueue::takeFirst() {
  Waiter* waiter = first_;
  if (waiter != nullptr) remove(*waiter);
  return waiter;
}

bool InflatedMonitor::isIdle() const {
  return contenders_ == 0 && waiters_ == 0 && lock_bits::of(object.get()) != mark::kContended;
}

void InflatedMonitor::acquire(Thread& thread) {
  const StallScope stall(thread, ThreadStatus::kBlockedOnMonitor);
  thread.blockedOn = object;
  contenders_++;
  Deadline recheck;
  do {
    if (recheck.hasPassed()) recheck = {};
    const uint32_t seen = releases_;
    const uint32_t before = lock_bits::markContended(object.get());
    if (before == mark::kUnlocked) break;
    if (before == mark::kLocked) {
      recheck = Deadline::afterNanos(kRecheckNanos);
      for (int i = 0; i < kPausesOfWatching; i++) __builtin_ia32_pause();
    }
    const bool isMarked = lock_bits::of(object.get()) == mark::kContended;
    const StateScope blocked(thread, ThreadState::kBlocked);
    if (isMarked) futexWait(releases_, seen, recheck);
  } while (!lock_bits::tryLockForAWhile(object.get()));
  // A release clears the mark and wakes one thread, which sees to the others.
  if (--contenders_ > 0) lock_bits::markContended(object.get());
  thread.blockedOn = {};
}

void InflatedMonitor::release() {
  // The waiter's thread is sure to exist only while the monitor is held.
  Waiter* next = notified_.takeFirst();
  FutexWord* sleeper = next != nullptr ? next->thread.wakeUp.giveQuietly() : nullptr;
  lock_bits::markOf(object.get()).fetch_and(~mark::kLockMask);
  if (contenders_ > 0) {
    releases_++;
    futexWake(&releases_, 1);
  }
  if (sleeper != nullptr) futexWake(sleeper);
}

/// The object stays on the thread's lock stack meanwhile.
bool InflatedMonitor::wait(Thread& thread, Deadline deadline) {
  Waiter waiter{thread};
  // With more of them, whoever is to notify needs the core.
  const bool spins = ++waiters_ <= kMaxSpinningWaiters;
  thread.waitingOn = object;
  waiting_.add(waiter);
  {
    StallScope stall(thread, deadline.nanos == Deadline::kNever ? ThreadStatus::kWaiting : ThreadStatus::kTimedWaiting);
    release();
    do {
      StateScope blocked(thread, ThreadState::kBlocked);
      if (!spins || !spinUntil([&] { return thread.wakeUp.take(); })) thread.wakeUp.await(deadline);
    } while (!waiter.wasNotified && !thread.isInterrupted() && !deadline.hasPassed());
  }
  if (!lock_bits::tryLockForAWhile(object.get())) acquire(thread);
  if (waiter.queue != nullptr) waiter.queue->remove(waiter);
  if (!notified_.isEmpty()) lock_bits::markContended(object.get());
  // A notifier may have marked the thread as blocked after it had woken.
  thread.setStatus(ThreadStatus::kRunnable);
  thread.blockedOn = thread.waitingOn = {};
  waiters_--;
  return waiter.wasNotified;
}

void InflatedMonitor::notify(bool all) {
  while (Waiter* waiter = waiting_.takeFirst()) {
    waiter->wasNotified = true;
    waiter->thread.blockedOn = object;
    waiter->thread.setStatus(ThreadStatus::kBlockedOnMonitor);
    notified_.add(*waiter);
    if (!all) break;
  }
  if (!notified_.isEmpty()) lock_bits::markContended(object.get());
}

}  // namespace siphon
