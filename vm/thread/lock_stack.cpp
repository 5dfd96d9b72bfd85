#include "vm/thread/lock_stack.h"

#include <algorithm>
#include <ranges>

namespace siphon {

LockStack::Entry* LockStack::find(const Object* object) {
  auto fromTop = std::views::reverse(entries());
  auto found = std::ranges::find(fromTop, Ref::to(object), &Entry::object);
  return found != fromTop.end() ? &*found : nullptr;
}

void LockStack::push(Entry entry) {
  if (top == limit) grow();
  *top++ = entry;
}

void LockStack::remove(Entry* entry) { top = std::copy(entry + 1, top, entry); }

void LockStack::grow() {
  constexpr size_t kFirstSize = 16;
  size_t used = std::max<size_t>(storage_.size(), 1);
  storage_.resize(std::max(2 * used, kFirstSize));
  top = storage_.data() + used;
  limit = storage_.data() + storage_.size();
}

}  // namespace siphon
