#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "vm/heap/work_stack.h"
#include "vm/thread/futex.h"

// Work stealing for a walk over the object graph. Each thread's stack is private, so that pushing and popping need no
// fence. A thread that runs out says so, and a busy one, which looks between batches, hands over its oldest tasks.
namespace siphon {

/// Where the threads of one job meet.
class TaskExchange {
 public:
  void join();
  /// Hands part of the stack to a thread that wants work, or calls one.
  void share(WorkStack& stack);
  /// Waits for tasks for an empty stack. Returns false once no thread has any.
  bool steal(WorkStack& stack, bool restFirst);

 private:
  std::mutex mutex_;
  std::vector<std::vector<Task>> offers_;
  int busy_ = 0;
  /// Threads in steal(), and those of them that are not resting, less the offers.
  std::atomic<int> idle_ = 0;
  std::atomic<int> demand_ = 0;
  /// Counts offers and ends.
  FutexWord news_ = 0;
  std::atomic<int> sleepers_ = 0;
  /// Counts ends alone, for those that rest.
  FutexWord ends_ = 0;
};

/// One thread's part in a trace.
class Tracer {
 public:
  explicit Tracer(TaskExchange& exchange);
  Tracer(const Tracer&) = delete;

  /// Works until its own stack is empty.
  void drain() {
    while (stack_.size() != 0) {
      runBatch();
      if (stack_.size() > 1) exchange_.share(stack_);
      batches_++;
    }
  }
  /// Works until all stacks are empty, and no thread is still finding roots.
  void drainAll();

 protected:
  ~Tracer() = default;

  /// Runs tasks from the stack: about `batchSize_` if there are that many.
  virtual void runBatch() = 0;

  WorkStack stack_;
  const ptrdiff_t batchSize_;

 private:
  TaskExchange& exchange_;
  size_t batches_ = 0;
};

}  // namespace siphon
