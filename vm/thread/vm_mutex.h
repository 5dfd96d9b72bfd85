#pragma once

#include <condition_variable>
#include <mutex>

#include "vm/thread/thread.h"

// A running thread may take a plain std::mutex only if no holder polls, allocates or blocks while it holds it.
// Every other lock is taken through VmLock, which lets safepoints go ahead while it waits.
namespace siphon {

class VmLock {
 public:
  /// Objects may move.
  VmLock(Thread& thread, std::mutex& mutex) : thread_(thread), lock_(mutex, std::try_to_lock) {
    if (!lock_.owns_lock()) {
      StateScope blocked(thread, ThreadState::kBlocked);
      lock_.lock();
    }
  }

  /// May wake spuriously. Objects may move.
  void wait(std::condition_variable& condition) {
    StateScope blocked(thread_, ThreadState::kBlocked);
    condition.wait(lock_);
  }

 private:
  Thread& thread_;
  std::unique_lock<std::mutex> lock_;
};

}  // namespace siphon
