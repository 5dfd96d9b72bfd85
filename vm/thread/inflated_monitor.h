#pragma once

#include <atomic>
#include <cstdint>

#include "vm/thread/thread.h"

namespace siphon {

/// The lock and the wait set of an object whose lock has been contended or waited on. Callers are running.
class InflatedMonitor {
 public:
  /// The owner is the thread that has the object on its lock stack, and has not noticed the inflation yet.
  static constexpr uint64_t kAnonymousOwner = UINT64_MAX;

  InflatedMonitor(const Object* locked, uint32_t identityHash) : object(Ref::to(locked)), hash(identityHash) {}

  /// Before it is published.
  void setThinLocked(bool locked);
  /// Makes the anonymous owner, who holds it `count` times, the real one.
  void claim(Thread& thread, uint32_t count);

  /// Objects may move.
  void enter(Thread& thread);
  // For the owner.
  void exit(Thread& thread);
  void exitFully(Thread& thread);
  /// Returns whether it was notified. Objects may move.
  bool wait(Thread& thread, Deadline deadline);
  void notify(bool all);

  /// A Thread::id, kAnonymousOwner, or 0.
  uint64_t owner() const { return owner_.load(std::memory_order_relaxed); }
  /// At a safepoint: no thread holds it, wants it or waits on it.
  bool isIdle() const { return lock_ == kFree && users_ == 0; }

  Ref object;
  const uint32_t hash;

 private:
  static constexpr uint32_t kFree = 0;
  static constexpr uint32_t kHeld = 1;
  static constexpr uint32_t kHeldWithSleepers = 2;

  struct Waiter;

  /// First in, first out. Only the monitor's owner touches it.
  class WaiterQueue {
   public:
    void add(Waiter& waiter);
    void remove(Waiter& waiter);
    /// Null if it is empty.
    Waiter* takeFirst();

   private:
    Waiter* first_ = nullptr;
    Waiter* last_ = nullptr;
  };

  bool tryLock();
  void lock(Thread& thread);

  FutexWord lock_ = kFree;
  /// Threads that use it while they are blocked, which keeps it from being deflated.
  std::atomic<uint32_t> users_ = 0;
  std::atomic<uint64_t> owner_ = 0;
  uint64_t holdCount_ = 0;
  WaiterQueue waiting_;
  /// Each release wakes one of these, so that none wakes only to find the monitor held by its notifier.
  WaiterQueue notified_;
};

}  // namespace siphon
