#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "vm/object/ref.h"

namespace siphon {

/// What a trace has yet to look at: either a run of slots in the heap, or the address of one slot or one object.
struct Task {
  static constexpr int kAddressBits = 32 + kRefShift;
  /// A longer run is not scanned at once, but pushed, and halved until it is this short. So threads can share it.
  static constexpr ptrdiff_t kLongestScan = 256;

  static Task at(const void* address) { return {reinterpret_cast<uintptr_t>(address)}; }
  static Task ofRun(const Ref* first, size_t count) { return {at(first).bits | count << kAddressBits}; }

  bool isRun() const { return bits >> kAddressBits != 0; }
  /// Of a task that is no run.
  template <typename T>
  T* address() const {
    return reinterpret_cast<T*>(bits);
  }
  std::span<Ref> run() const {
    return {reinterpret_cast<Ref*>(bits & ((uint64_t{1} << kAddressBits) - 1)), bits >> kAddressBits};
  }

  uint64_t bits;
};

/// One thread's tasks. A loop keeps a copy of `top` in a register, and passes it to the functions that push.
class WorkStack {
 public:
  WorkStack() { top = grow(nullptr, 0); }
  WorkStack(const WorkStack&) = delete;
  ~WorkStack();

  const Task* bottom() const { return bottom_; }
  size_t size() const { return top - bottom_; }

  /// Returns `at`, or where it is once the stack has grown.
  [[gnu::always_inline]] Task* withRoom(Task* at, ptrdiff_t count) {
    return limit_ - at >= count ? at : grow(at, count);
  }
  void push(Task task) {
    top = withRoom(top, 1);
    *top++ = task;
  }
  Task* pushLongRun(Task* at, const Ref* first, const Ref* end);
  /// Returns the start of a run, short enough to scan, and pushes the rest.
  std::span<Ref> splitRun(Task*& at, Task task) {
    std::span<Ref> run = task.run();
    for (; std::ssize(run) > Task::kLongestScan; run = run.first(run.size() / 2)) {
      at = pushLongRun(at, run.data() + run.size() / 2, run.data() + run.size());
    }
    return run;
  }

  /// Takes out the older half, or a part of it. Those are nearest to the roots, and so lead to the most work.
  std::vector<Task> takeOldest();

  Task* top;

 private:
  Task* grow(Task* at, size_t count);

  Task* memory_ = nullptr;
  Task* bottom_ = nullptr;
  Task* limit_ = nullptr;
};

}  // namespace siphon
