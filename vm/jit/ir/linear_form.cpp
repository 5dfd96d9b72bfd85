#include "vm/jit/ir/linear_form.h"

#include <algorithm>

namespace siphon::jit {

std::optional<int64_t> factorOf(const Node* scaling) {
  if ((scaling->op != Op::kMul && scaling->op != Op::kShl) || !scaling->input(1)->isConstant()) return std::nullopt;
  int64_t amount = scaling->input(1)->immediate;
  return scaling->op == Op::kShl ? int64_t{1} << (amount & (isWide(scaling->type) ? 63 : 31)) : amount;
}

void LinearForm::add(const Node* value, int64_t factor, int depth) {
  constexpr int kMaxDepth = 5;
  if (value->isConstant()) {
    constant_ += factor * value->immediate;
  } else if ((value->op == Op::kAdd || value->op == Op::kSub) && depth < kMaxDepth) {
    add(value->input(0), factor, depth + 1);
    add(value->input(1), value->op == Op::kSub ? -factor : factor, depth + 1);
  } else if (std::optional<int64_t> scale = factorOf(value); scale && depth < kMaxDepth) {
    add(value->input(0), factor * *scale, depth + 1);
  } else {
    terms_.push_back({value, factor});
  }
}

std::optional<int32_t> LinearForm::distanceFrom(const LinearForm& other) const {
  constexpr int64_t kMaxDistance = 1 << 20;
  int64_t distance = constant_ - other.constant_;
  if (type_ != other.type_ || distance > kMaxDistance || distance < -kMaxDistance) return std::nullopt;
  return std::ranges::is_permutation(terms_, other.terms_) ? std::optional(static_cast<int32_t>(distance))
                                                           : std::nullopt;
}

}  // namespace siphon::jit
