#include "vm/thread/lock_stack.h"

#include <algorithm>
#include <ranges>

namespace siphon {

std::span<Ref> LockStack::entriesOf(const Object* object) {
  auto fromTop = std::views::reverse(entries());
  auto last = std::ranges::find(fromTop, Ref::to(object));
  if (last == fromTop.end()) return {top, top};
  auto first = std::find_if(last, fromTop.end(), [&](Ref entry) { return entry != *last; });
  return {first.base(), last.base()};
}

void LockStack::insert(const Ref* place, const Object* object) {
  ptrdiff_t above = top - place;
  if (top == limit) grow();
  std::copy_backward(top - above, top, top + 1);
  top[-above] = Ref::to(object);
  top++;
}

void LockStack::remove(Ref* entry) { top = std::copy(entry + 1, top, entry); }

void LockStack::grow() {
  constexpr size_t kFirstSize = 16;
  size_t used = std::max<size_t>(storage_.size(), 1);
  storage_.resize(std::max(2 * used, kFirstSize));
  top = storage_.data() + used;
  limit = storage_.data() + storage_.size();
}

}  // namespace siphon
