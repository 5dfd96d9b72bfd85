#include "vm/thread/safepoint.h"

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <vector>

#include "vm/base/log.h"
#include "vm/base/statistics.h"
#include "vm/thread/access_fault.h"
#include "vm/thread/thread_list.h"

// The requester makes `epoch` odd, poisons every stack limit, and then reads the states. A thread that starts to run
// stores its state, and then reads its limit; one that restores its limit then reads `epoch`. All of these are
// sequentially consistent, so either the requester sees a running thread and waits for it, or the thread stops. A
// thread that comes back from native code has no fence of its own; the requester fences it between those two steps.
//
// Only running threads leave the list and none joins it during a safepoint, so it is stable once all have stopped.
namespace siphon {
namespace {

/// Bounds the delay when Thread::leaveRunning() misses the request.
constexpr int64_t kRecheckNanos = 500'000;

struct Safepoints {
  std::mutex listMutex;
  std::vector<Thread*> threads;
  uint64_t removals = 0;

  /// Odd from a request until the end of that safepoint.
  FutexWord epoch = 0;
  /// Threads that sleep on `epoch`.
  std::atomic<int> sleepers = 0;
  WakeSignal threadStopped;

  std::atomic<const Thread*> holder = nullptr;
  int depth = 0;
  const char* reason = nullptr;
  int64_t requestNanos = 0;
  int64_t stoppedNanos = 0;
  int64_t lastEndNanos = 0;
};

// Never destroyed: daemon threads run on while the process exits.
Safepoints& safepoints = *new Safepoints;

bool isActive(uint32_t epoch) { return (epoch & 1) != 0; }

void sleepThrough(uint32_t epoch) {
  safepoints.sleepers++;
  while (safepoints.epoch == epoch) futexWait(safepoints.epoch, epoch);
  safepoints.sleepers--;
}

void takeTurn(Thread& thread) {
  for (;;) {
    uint32_t epoch = safepoints.epoch;
    if (isActive(epoch)) {
      StateScope blocked(thread, ThreadState::kBlocked);
      sleepThrough(epoch);
    } else if (safepoints.epoch.compare_exchange_strong(epoch, epoch + 1)) {
      return;
    }
  }
}

void stopOthers(const Thread& self) {
  withThreadListLocked([&] {
    for (Thread* thread : safepoints.threads) {
      if (thread != &self) thread->stackLimit = Thread::kPoisonedLimit;
    }
  });
  bool hasFenced = false;
  auto isRunning = [&](const Thread* thread) {
    ThreadState state = thread->state;
    if (state == ThreadState::kInNative && !std::exchange(hasFenced, true)) {
      Thread::fenceRemotely();
      state = thread->state;
    }
    return thread != &self && state == ThreadState::kRunning;
  };
  auto allStopped = [&] {
    std::lock_guard lock(safepoints.listMutex);
    return std::ranges::none_of(safepoints.threads, isRunning);
  };
  while (!allStopped()) {
    if (!spinUntil([] { return safepoints.threadStopped.take(); })) {
      safepoints.threadStopped.await(Deadline::afterNanos(kRecheckNanos));
    }
  }
}

void recordSafepoint() {
  int64_t now = monotonicNanos();
  int64_t total = now - safepoints.requestNanos;
  statistics.safepoints++;
  statistics.safepointNanos += total;
  log(LogTag::kSafepoint,
      "Safepoint \"{}\", Time since last: {} ns, Reaching safepoint: {} ns, Cleanup: 0 ns, At safepoint: {} ns, "
      "Total: {} ns",
      safepoints.reason, safepoints.requestNanos - std::max(safepoints.lastEndNanos, statistics.startNanos),
      safepoints.stoppedNanos - safepoints.requestNanos, now - safepoints.stoppedNanos, total);
  safepoints.lastEndNanos = now;
}

}  // namespace

SafepointScope::SafepointScope(Thread& thread, const char* reason) {
  if (!holdsSafepoint(thread)) {
    takeTurn(thread);
    safepoints.holder = &thread;
    safepoints.reason = reason;
    safepoints.requestNanos = monotonicNanos();
    stopOthers(thread);
    safepoints.stoppedNanos = monotonicNanos();
  }
  safepoints.depth++;
}

SafepointScope::~SafepointScope() {
  if (--safepoints.depth > 0) return;
  recordSafepoint();
  safepoints.holder = nullptr;
  safepoints.epoch++;
  if (safepoints.sleepers > 0) futexWake(&safepoints.epoch);
}

uint32_t safepointEpoch() { return safepoints.epoch; }

bool holdsSafepoint(const Thread& thread) { return safepoints.holder == &thread; }

// Registering takes milliseconds once a process has a second thread. The launcher has none yet when it loads the VM.
const bool Thread::isFencedRemotely_ = syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;

void Thread::fenceRemotely() {
  if (isFencedRemotely_) SIPHON_CHECK(syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0);
}

void Thread::reportStopped() { safepoints.threadStopped.give(); }

void Thread::stopAtSafepoint() {
  for (;;) {
    stackLimit = realStackLimit_;
    if (accessFaultIsPending || hasRequests()) stackLimit = kPoisonedLimit;
    uint32_t epoch = safepoints.epoch;
    if (!isActive(epoch) || holdsSafepoint(*this)) return;
    state = ThreadState::kBlocked;
    reportStopped();
    sleepThrough(epoch);
    state = ThreadState::kRunning;
  }
}

void forEachThread(FunctionRef<void(Thread&)> action) {
  for (Thread* thread : safepoints.threads) action(*thread);
}

uint64_t threadListRemovals() { return safepoints.removals; }

void withThreadListLocked(FunctionRef<void()> action) {
  std::lock_guard lock(safepoints.listMutex);
  action();
}

void addToThreadList(Thread& thread) {
  for (;;) {
    std::unique_lock lock(safepoints.listMutex);
    uint32_t epoch = safepoints.epoch;
    if (!isActive(epoch)) return safepoints.threads.push_back(&thread);
    lock.unlock();
    sleepThrough(epoch);
  }
}

void removeFromThreadList(Thread& thread) {
  withThreadListLocked([&] { safepoints.removals += std::erase(safepoints.threads, &thread); });
  safepoints.threadStopped.give();
}

}  // namespace siphon
