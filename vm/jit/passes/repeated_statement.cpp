#include "vm/jit/passes/repeated_statement.h"

#include <algorithm>

#include "vm/jit/ir/linear_form.h"

namespace siphon::jit {
namespace {

class Matcher {
 public:
  Matcher(const Loop& loop, int64_t distance) : loop_(loop), distance_(distance) {}

  bool matches(const Node* first, const Node* other) {
    if (!loop_.defines(first)) return first == other;
    if (std::ranges::count(matched_, std::pair(first, other)) > 0) return true;
    if (first->op != other->op || first->type != other->type || first->cond != other->cond ||
        first->access != other->access || first->immediate != other->immediate)
      return false;
    if (first->isElementAccess()) {
      if (first->input(0) != other->input(0) ||
          LinearForm(other->input(1)).distanceFrom(LinearForm(first->input(1))) != distance_)
        return false;
    } else if (!first->has(kPure)) {
      return false;
    }
    for (size_t i = first->isElementAccess() ? 2 : 0; i < first->inputs.size(); i++) {
      if (!matches(first->input(i), other->input(i))) return false;
    }
    matched_.emplace_back(first, other);
    return true;
  }

 private:
  const Loop& loop_;
  int64_t distance_;
  Vector<std::pair<const Node*, const Node*>> matched_;
};

}  // namespace

bool repeatOneStatement(const Loop& loop, std::span<Node* const> stores, int direction) {
  for (size_t i = 1; i < stores.size(); i++) {
    if (!Matcher(loop, direction * static_cast<int64_t>(i)).matches(stores[0], stores[i])) return false;
  }
  return true;
}

}  // namespace siphon::jit
