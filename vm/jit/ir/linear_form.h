#pragma once

#include <optional>

#include "vm/jit/ir/node.h"

namespace siphon::jit {

/// An integer as a constant plus multiples of a few other values, modulo its width. It tells how far apart two indices
/// are, however they were written.
class LinearForm {
 public:
  explicit LinearForm(const Node* value) : type_(value->type) { add(value, 1, 0); }

  /// This value minus the other, if that is a constant, and small enough to become a displacement.
  std::optional<int32_t> distanceFrom(const LinearForm& other) const;

 private:
  struct Term {
    const Node* value;
    int64_t factor;

    bool operator==(const Term&) const = default;
  };

  void add(const Node* value, int64_t factor, int depth);

  Type type_;
  Vector<Term> terms_;
  int64_t constant_ = 0;
};

/// Of a Mul or Shl by a constant; nothing for any other node.
std::optional<int64_t> factorOf(const Node* scaling);

}  // namespace siphon::jit
