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
    if (!inputsMatch(first, other)) return false;
    matched_.emplace_back(first, other);
    return true;
  }

 private:
  bool inputsMatch(const Node* first, const Node* other) {
    const size_t start = first->isElementAccess() ? 2 : 0;
    auto match = [this](const Node* a, const Node* b) { return matches(a, b); };
    if (std::ranges::equal(first->inputs.subspan(start), other->inputs.subspan(start), match)) return true;
    return first->has(kCommutative) && swapsLeft_-- > 0 && matches(first->input(0), other->input(1)) &&
           matches(first->input(1), other->input(0));
  }

  /// Without a limit, a deep expression could take exponential time.
  int swapsLeft_ = 64;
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
