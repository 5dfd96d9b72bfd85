#include "vm/heap/gc_threads.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>

#include "vm/base/clock.h"
#include "vm/base/flags.h"
#include "vm/thread/futex.h"

namespace siphon::gc_threads {
namespace {

/// A collection calls no helper before it has run this long: several times what it takes to wake one.
constexpr int64_t kSoloNanos = 500'000;
/// Unless the last of its kind took longer than this.
constexpr int64_t kLongCollectionNanos = 2'000'000;
/// No thread is started before all collections together have taken this long.
constexpr int64_t kNanosBeforeFirstThread = 20'000'000;

class Crew {
 public:
  void beginCollection(bool full);
  int endCollection();
  void run(FunctionRef<void(bool)> job);
  void callHelper();
  bool isShared() const { return isShared_.load(std::memory_order_relaxed); }

 private:
  bool startThread();
  [[noreturn]] void serve();

  std::mutex mutex_;
  std::condition_variable hasCalls_;
  std::condition_variable hasEmptied_;
  const FunctionRef<void(bool)>* job_ = nullptr;
  int started_ = 0;
  // Helpers of the present job.
  std::atomic<int> called_ = 0;
  int joined_ = 0;
  std::atomic<int> working_ = 0;
  std::atomic<bool> isShared_ = false;

  // Of the present collection.
  std::atomic<int> mostHelpers_ = 0;
  int mostJoined_ = 0;
  bool isFull_ = false;
  int64_t startNanos_ = 0;
  int64_t firstCallNanos_ = 0;

  int64_t totalNanos_ = 0;
  /// Of a young and of a full collection.
  int64_t lastNanos_[2] = {};
};

// Never destroyed: its threads sleep on while the process exits.
Crew& crew = *new Crew;

void Crew::beginCollection(bool full) {
  isFull_ = full;
  mostHelpers_ = static_cast<int>(flags.ParallelGCThreads) - 1;
  mostJoined_ = 0;
  startNanos_ = monotonicNanos();
  const int64_t soloNanos = lastNanos_[full] > kLongCollectionNanos ? 0 : kSoloNanos;
  firstCallNanos_ =
      flags.StressGCThreads ? 0 : startNanos_ + std::max(soloNanos, kNanosBeforeFirstThread - totalNanos_);
}

int Crew::endCollection() {
  totalNanos_ += lastNanos_[isFull_] = monotonicNanos() - startNanos_;
  return 1 + mostJoined_;
}

void Crew::run(FunctionRef<void(bool)> job) {
  job_ = &job;
  job(true);
  if (!isShared()) return;
  spinUntil([&] { return working_ == 0; });
  std::unique_lock lock(mutex_);
  hasEmptied_.wait(lock, [&] { return working_ == 0; });
  // A helper that has not woken yet is not waited for, and will find no call.
  mostJoined_ = std::max(mostJoined_, joined_);
  called_ = joined_ = 0;
  isShared_ = false;
}

void Crew::callHelper() {
  if (called_ >= mostHelpers_ || monotonicNanos() < firstCallNanos_) return;
  {
    const std::lock_guard lock(mutex_);
    // Each thread that is at work may have one more on its way.
    if (called_ >= std::min<int>(mostHelpers_, 2 * joined_ + 1)) return;
    if (called_ == started_ && !startThread()) {
      mostHelpers_ = started_;
      return;
    }
    isShared_ = true;
    called_++;
  }
  hasCalls_.notify_one();
  if (flags.StressGCThreads) sched_yield();
}

bool Crew::startThread() {
  pthread_t thread{};
  if (pthread_create(&thread, nullptr, [](void* /*unused*/) -> void* { crew.serve(); }, nullptr) != 0) return false;
  started_++;
  return true;
}

void Crew::serve() {
  pthread_setname_np(pthread_self(), "GC Thread");
  for (std::unique_lock lock(mutex_);;) {
    hasCalls_.wait(lock, [&] { return joined_ < called_; });
    joined_++;
    working_++;
    lock.unlock();
    (*job_)(false);
    lock.lock();
    if (--working_ == 0) hasEmptied_.notify_one();
  }
}

}  // namespace

void beginCollection(bool full) { crew.beginCollection(full); }
int endCollection() { return crew.endCollection(); }
void run(FunctionRef<void(bool)> job) { crew.run(job); }
void callHelper() { crew.callHelper(); }
bool isShared() { return crew.isShared(); }

void forEachIndex(size_t count, FunctionRef<void(size_t)> action) {
  std::atomic<size_t> next = 0;
  run([&](bool /*isLeader*/) {
    for (size_t index = 0; (index = next++) < count;) {
      if (index + 1 < count) callHelper();
      action(index);
    }
  });
}

}  // namespace siphon::gc_threads
