#include "vm/heap/work_stack.h"

#include <cstdlib>

#include "vm/base/assert.h"

namespace siphon {

WorkStack::~WorkStack() { std::free(memory_); }

Task* WorkStack::pushLongRun(Task* at, const Ref* first, const Ref* end) {
  constexpr ptrdiff_t kLongestRun = (ptrdiff_t{1} << (64 - Task::kAddressBits)) - 1;
  while (end > first) {
    const ptrdiff_t count = std::min(end - first, kLongestRun);
    end -= count;
    at = withRoom(at, 1);
    *at++ = Task::ofRun(end, count);
  }
  return at;
}

std::vector<Task> WorkStack::takeOldest() {
  constexpr size_t kMostTaken = 4096;
  Task* first = bottom_;
  bottom_ += std::min(size() / 2, kMostTaken);
  return {first, bottom_};
}

Task* WorkStack::grow(Task* at, size_t count) {
  constexpr size_t kSmallest = 1024;
  const size_t size = at - bottom_;
  const size_t capacity = 2 * (size + count) + kSmallest;
  if (bottom_ != memory_) std::copy(bottom_, at, memory_);
  bottom_ = memory_ = static_cast<Task*>(std::realloc(memory_, capacity * sizeof(Task)));
  if (memory_ == nullptr) fatalError("no memory is left for the collector's stack");
  limit_ = memory_ + capacity;
  return memory_ + size;
}

}  // namespace siphon
