#pragma once

#include <atomic>
#include <cstdint>

#include "vm/thread/thread.h"

namespace siphon {

/// What does not fit in an object's header or on a lock stack: the threads that sleep until the lock is free, the wait
/// set, and the holds of an owner whose lock stack has overflowed. The lock itself stays in the header, and is as
/// quick as ever. Callers are running.
class InflatedMonitor {
 public:
  InflatedMonitor(const Object* locked, uint32_t identityHash) : object(Ref::to(locked)), hash(identityHash) {}

  /// Sleeps until it has the lock. Objects may move.
  void acquire(Thread& thread);
  // For the owner.
  void release();
  /// Returns whether it was notified. Objects may move.
  bool wait(Thread& thread, Deadline deadline);
  void notify(bool all);

  /// At a safepoint: no thread needs it.
  bool isIdle() const;

  Ref object;
  const uint32_t hash;

 private:
  struct Waiter;

  /// First in, first out. Only the monitor's owner touches it.
  class WaiterQueue {
   public:
    bool isEmpty() const { return first_ == nullptr; }
    void add(Waiter& waiter);
    void remove(Waiter& waiter);
    /// Null if it is empty.
    Waiter* takeFirst();

   private:
    Waiter* first_ = nullptr;
    Waiter* last_ = nullptr;
  };

  /// Threads in acquire(), which sleep until the count of releases changes.
  std::atomic<uint32_t> contenders_ = 0;
  FutexWord releases_ = 0;
  /// Threads in wait().
  uint32_t waiters_ = 0;
  WaiterQueue waiting_;
  /// Each release wakes one of these, so that none wakes only to find the monitor held by its notifier.
  WaiterQueue notified_;
};

}  // namespace siphon
