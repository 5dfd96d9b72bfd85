#include "vm/thread/thread.h"

#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <mutex>
#include <utility>
#include <vector>

#include "vm/base/assert.h"
#include "vm/object/known.h"
#include "vm/thread/monitor.h"
#include "vm/thread/thread_list.h"

namespace siphon {
namespace {

constinit std::atomic<uint64_t> nextThreadId = 1;

/// The memory of a Thread is only ever used for another, so that a permit can be given without keeping the thread from
/// ending. At worst the next one gets it, and a park may return for no reason.
class ThreadMemory {
 public:
  void* take() {
    const std::lock_guard lock(mutex_);
    if (spare_.empty()) return operator new(sizeof(Thread));
    void* memory = spare_.back();
    spare_.pop_back();
    return memory;
  }
  void giveBack(void* memory) {
    const std::lock_guard lock(mutex_);
    spare_.push_back(memory);
  }

 private:
  std::mutex mutex_;
  std::vector<void*> spare_;
};

// Never destroyed: daemon threads run on while the process exits.
ThreadMemory& threadMemory = *new ThreadMemory;

void findStack(Thread& thread) {
  pthread_attr_t attributes;
  void* lowest = nullptr;
  size_t size = 0;
  SIPHON_CHECK(pthread_getattr_np(pthread_self(), &attributes) == 0);
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  thread.stackEnd = reinterpret_cast<uintptr_t>(lowest);
  thread.stackBase = thread.stackEnd + size;
}

std::atomic_ref<bool> interruptFlag(const Object* javaThread) {
  return std::atomic_ref(*javaThread->addressAt<bool>(offsets.Thread_interrupted));
}

}  // namespace

Thread& Thread::attach() {
  Thread& thread = create(gettid());
  thread.adopt();
  return thread;
}

Thread& Thread::create(int osThreadId) {
  auto* thread = new (threadMemory.take()) Thread();
  thread->id = nextThreadId++;
  thread->osThreadId = osThreadId;
  thread->state = ThreadState::kBlocked;
  addToThreadList(*thread);
  return *thread;
}

void Thread::adopt() {
  SIPHON_ASSERT(current_ == nullptr);
  current_ = this;
  findStack(*this);
  // Compiled code faults on null, and a fault that is blocked ends the process.
  sigset_t faults;
  sigemptyset(&faults);
  sigaddset(&faults, SIGSEGV);
  pthread_sigmask(SIG_UNBLOCK, &faults, nullptr);
  realStackLimit_ = stackEnd + kStackReserve;
  state = ThreadState::kRunning;
  // Also installs the limit.
  stopAtSafepoint();
}

void Thread::detach() {
  SIPHON_ASSERT(current_ == this && state == ThreadState::kRunning);
  releaseAllMonitors(*this);
  removeFromThreadList(*this);
  current_ = nullptr;
  this->~Thread();
  threadMemory.giveBack(this);
}

void Thread::setRealStackLimit(uintptr_t limit) {
  // A poisoned limit stays, and the next poll installs the new one.
  uintptr_t previous = std::exchange(realStackLimit_, limit);
  stackLimit.compare_exchange_strong(previous, limit);
}

void Thread::setStatus(ThreadStatus status) const {
  if (javaThread.isNull()) return;
  std::atomic_ref(*javaThread.get()->addressAt<ThreadStatus>(offsets.Thread_threadStatus))
      .store(status, std::memory_order_release);
}

bool Thread::isInterrupted() const { return !javaThread.isNull() && interruptFlag(javaThread.get()).load(); }

bool Thread::takeInterrupt() const { return isInterrupted() && interruptFlag(javaThread.get()).exchange(false); }

void Thread::visitRoots(RootVisitor visit) {
  for (Ref* slot : {&pendingException, &javaThread, &blockedOn, &waitingOn, &stopException}) visit(slot);
  for (LockStack::Entry& entry : lockStack.entries()) visit(&entry.object);
  handles.visitRoots(visit);
}

}  // namespace siphon
