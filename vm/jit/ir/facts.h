#pragma once

#include <optional>

#include "vm/jit/ir/graph.h"

namespace siphon::jit {

struct Bounds {
  int64_t low = INT64_MIN;
  int64_t high = INT64_MAX;
};

/// What the guards and branches on the way to a block say about values. A fact holds from where it was learned, in
/// all the blocks which that one dominates.
class Facts {
 public:
  explicit Facts(Graph& graph) : graph_(graph) {}

  void assume(const Condition& condition, Block* where);
  /// Rewrites the condition to the simplest one that is equivalent there, and gives its value if that is known.
  std::optional<bool> evaluate(Condition& condition, const Block* where) const;

  RefType typeOf(const Node* reference, const Block* where) const;
  IntRange rangeOf(const Node* integer, const Block* where) const;

  /// The same for an int or a long.
  Bounds boundsOf(const Node* integer, const Block* where) const { return boundsOf(integer, where, 0); }

 private:
  /// `value cond other`, where `value` is the node that lists the fact.
  struct Fact {
    Cond cond;
    /// Instead: `other` is the very class of the value.
    bool isExactClass;
    Node* other;
    Block* block;
    Fact* next;
  };

  void record(const Node* value, Fact fact);
  template <typename Action>
  void forEachFact(const Node* value, const Block* where, Action action) const;
  Bounds boundsOf(const Node* integer, const Block* where, int depth) const;
  /// Of an Add, Sub or Mul of these; none if it may wrap.
  std::optional<Bounds> exactBounds(Op op, const Node* left, const Node* right, const Block* where, int depth) const;
  void canonicalize(Condition& condition) const;
  std::optional<bool> evaluateComparison(const Condition& condition, const Block* where) const;
  std::optional<bool> evaluateTypeTest(Condition& condition, const Block* where) const;

  Graph& graph_;
  Vector<Fact*> factsOfNode_;
};

}  // namespace siphon::jit
