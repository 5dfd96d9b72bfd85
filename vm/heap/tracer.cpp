#include "vm/heap/tracer.h"

#include "vm/base/flags.h"
#include "vm/heap/gc_threads.h"

namespace siphon {
namespace {

constexpr ptrdiff_t kBatchSize = 512;
constexpr ptrdiff_t kStressBatchSize = 8;
/// A long list has only crumbs to give, and giving them slows its tracer. A thread that gets nothing else rests.
constexpr int kCrumbsBeforeResting = 8;
constexpr int64_t kRestNanos = 100'000;
/// Of spinUntil(): longer than a batch takes.
constexpr int kSpinsBeforeSleeping = 8;

}  // namespace

void TaskExchange::join() {
  const std::lock_guard lock(mutex_);
  busy_++;
}

void TaskExchange::share(WorkStack& stack) {
  if (idle_ == 0) return gc_threads::callHelper();
  if (demand_ <= 0) return;
  {
    const std::lock_guard lock(mutex_);
    offers_.push_back(stack.takeOldest());
    demand_--;
    news_++;
  }
  if (sleepers_ > 0) futexWake(&news_, 1);
}

bool TaskExchange::steal(WorkStack& stack, bool restFirst) {
  std::unique_lock lock(mutex_);
  busy_--;
  idle_++;
  if (restFirst && busy_ > 0) {
    const uint32_t seen = ends_;
    lock.unlock();
    futexWait(ends_, seen, Deadline::afterNanos(kRestNanos));
    lock.lock();
  }
  demand_++;
  while (offers_.empty() && busy_ > 0) {
    const uint32_t seen = news_;
    lock.unlock();
    for (int spins = 0; spins < kSpinsBeforeSleeping && !spinUntil([&] { return news_ != seen; });) spins++;
    if (news_ == seen) {
      sleepers_++;
      futexWait(news_, seen);
      sleepers_--;
    }
    lock.lock();
  }
  idle_--;
  if (offers_.empty()) {
    demand_--;
    news_++;
    ends_++;
    if (sleepers_ > 0) futexWake(&news_);
    if (idle_ > 0) futexWake(&ends_);
    return false;
  }
  busy_++;
  const std::vector<Task> taken = std::move(offers_.back());
  offers_.pop_back();
  lock.unlock();
  for (const Task task : taken) stack.push(task);
  return true;
}

Tracer::Tracer(TaskExchange& exchange)
    : batchSize_(flags.StressGCThreads ? kStressBatchSize : kBatchSize), exchange_(exchange) {
  exchange.join();
}

void Tracer::drainAll() {
  int crumbs = 0;
  do {
    batches_ = 0;
    drain();
    crumbs = batches_ > 1 ? 0 : crumbs + 1;
  } while (exchange_.steal(stack_, crumbs > kCrumbsBeforeResting));
}

}  // namespace siphon
