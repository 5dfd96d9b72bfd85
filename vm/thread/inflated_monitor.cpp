#include "vm/thread/inflated_monitor.h"

#include "vm/thread/stall_scope.h"

namespace siphon {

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

void InflatedMonitor::setThinLocked(bool locked) {
  lock_.store(locked ? kHeld : kFree, std::memory_order_relaxed);
  owner_.store(locked ? kAnonymousOwner : 0, std::memory_order_relaxed);
}

void InflatedMonitor::claim(Thread& thread, uint32_t count) {
  owner_.store(thread.id, std::memory_order_relaxed);
  holdCount_ = count;
  thread.inflatedMonitorsHeld++;
}

bool InflatedMonitor::tryLock() {
  uint32_t expected = kFree;
  return lock_.load(std::memory_order_relaxed) == kFree && lock_.compare_exchange_strong(expected, kHeld);
}

void InflatedMonitor::lock(Thread& thread) {
  if (spinUntil([&] { return tryLock(); })) return;
  users_++;
  thread.blockedOn = object;
  {
    StallScope stall(thread, ThreadStatus::kBlockedOnMonitor);
    StateScope blocked(thread, ThreadState::kBlocked);
    while (lock_.exchange(kHeldWithSleepers) != kFree) futexWait(lock_, kHeldWithSleepers);
  }
  thread.blockedOn = {};
  users_--;
}

void InflatedMonitor::enter(Thread& thread) {
  if (owner() == thread.id) {
    holdCount_++;
  } else {
    lock(thread);
    claim(thread, 1);
  }
}

void InflatedMonitor::exit(Thread& thread) {
  if (--holdCount_ == 0) exitFully(thread);
}

void InflatedMonitor::exitFully(Thread& thread) {
  // The waiter's thread is sure to exist only while the monitor is held.
  Waiter* next = notified_.takeFirst();
  FutexWord* sleeper = next != nullptr ? next->thread.wakeUp.giveQuietly() : nullptr;
  thread.inflatedMonitorsHeld--;
  owner_.store(0, std::memory_order_relaxed);
  if (lock_.exchange(kFree) == kHeldWithSleepers) futexWake(&lock_, 1);
  if (sleeper != nullptr) futexWake(sleeper);
}

bool InflatedMonitor::wait(Thread& thread, Deadline deadline) {
  Waiter waiter{thread};
  uint64_t holdCount = holdCount_;
  users_++;
  thread.waitingOn = object;
  waiting_.add(waiter);
  {
    StallScope stall(thread, deadline.nanos == Deadline::kNever ? ThreadStatus::kWaiting : ThreadStatus::kTimedWaiting);
    exitFully(thread);
    do {
      StateScope blocked(thread, ThreadState::kBlocked);
      if (!spinUntil([&] { return thread.wakeUp.take(); })) thread.wakeUp.await(deadline);
    } while (!waiter.wasNotified && !thread.isInterrupted() && !deadline.hasPassed());
  }
  enter(thread);
  holdCount_ = holdCount;
  if (waiter.queue != nullptr) waiter.queue->remove(waiter);
  // A notifier may have marked the thread as blocked after it had woken.
  thread.setStatus(ThreadStatus::kRunnable);
  thread.blockedOn = thread.waitingOn = {};
  users_--;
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
}

}  // namespace siphon
