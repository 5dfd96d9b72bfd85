#include "vm/jit/compile_queue.h"

#include <algorithm>
#include <vector>

#include "vm/base/background_thread.h"
#include "vm/base/crash_notes.h"
#include "vm/base/flags.h"
#include "vm/base/machine.h"
#include "vm/jit/compilation.h"
#include "vm/object/class.h"
#include "vm/thread/vm_mutex.h"

namespace siphon::jit {
namespace {

/// The builder recurses as deep as it inlines.
constexpr size_t kCompilerStackSize = 4 * kMB;
constexpr int kMaxCompilerThreads = 4;
/// Waiting requests for each thread at which another one starts.
constexpr size_t kBacklogPerThread = 32;

class CompileQueue {
 public:
  void add(Thread& thread, const Request& request) {
    const Class& holder = *request.method->holder;
    Task task{request, holder.isUnloadable ? GlobalHandles::addStrong(holder.mirror()) : nullptr};
    VmLock lock(thread, mutex_);
    tasks_.push_back(task);
    int wanted = std::min<int>(1 + tasks_.size() / kBacklogPerThread, maxThreads_);
    if (threads_ < wanted && startThread()) threads_++;
    hasTasks_.notify_one();
    while (!flags.BackgroundCompilation && threads_ > 0 && notesOf(*request.method).isQueued[request.isOsr()])
      lock.wait(taskDone_);
  }

 private:
  struct Task {
    Request request;
    /// Keeps the method's class loaded.
    Ref* mirror;
  };

  bool startThread() {
    auto run = [](void* queue) -> void* { static_cast<CompileQueue*>(queue)->work(); };
    return startBackgroundThread(run, this, kCompilerStackSize);
  }

  [[noreturn]] void work() {
    pthread_setname_np(pthread_self(), "Compiler");
    Thread& thread = Thread::attach();
    for (;;) {
      Task task = take(thread);
      perform(thread, task.request);
      VmLock lock(thread, mutex_);
      notesOf(*task.request.method).isQueued[task.request.isOsr()] = false;
      if (task.mirror != nullptr) GlobalHandles::release(task.mirror);
      taskDone_.notify_all();
    }
  }

  Task take(Thread& thread) {
    VmLock lock(thread, mutex_);
    while (tasks_.empty()) lock.wait(hasTasks_);
    auto heatOf = [](const Task& task) { return notesOf(*task.request.method).heat.load(std::memory_order_relaxed); };
    auto hottest = std::max_element(tasks_.begin(), tasks_.end(),
                                    [&](const Task& a, const Task& b) { return heatOf(a) < heatOf(b); });
    Task task = *hottest;
    tasks_.erase(hottest);
    return task;
  }

  void perform(Thread& thread, const Request& request) {
    methodBeingCompiled = request.method;
    Outcome outcome = compile(thread, request);
    methodBeingCompiled = nullptr;
    MethodNotes& notes = notesOf(*request.method);
    notes.heat = 0;
    notes.isDeclined[request.isOsr()] = outcome == Outcome::kDeclined;
    // Room may come free, but not soon.
    if (outcome == Outcome::kNoRoom) request.method->profile->countdown = INT32_MAX / 16;
  }

  std::mutex mutex_;
  std::condition_variable hasTasks_;
  std::condition_variable taskDone_;
  std::vector<Task> tasks_;
  int threads_ = 0;
  int maxThreads_ = std::clamp(activeProcessorCount() / 2, 1, kMaxCompilerThreads);
};

}  // namespace

MethodNotes& notesOf(Method& method) {
  std::atomic_ref<Compact<void>> state(method.profile->compilerState);
  Compact<void> notes = state.load();
  if (notes == nullptr) {
    Compact<void> made = method.holder->unit->make<MethodNotes>();
    if (state.compare_exchange_strong(notes, made)) notes = made;
  }
  return *static_cast<MethodNotes*>(notes.get());
}

void submit(Thread& thread, const Request& request) {
  static CompileQueue& queue = *new CompileQueue;  // Never destroyed: its threads run on while the process exits.
  MethodNotes& notes = notesOf(*request.method);
  notes.heat++;
  if (!notes.isDeclined[request.isOsr()] && !notes.isQueued[request.isOsr()].exchange(true)) queue.add(thread, request);
}

}  // namespace siphon::jit
