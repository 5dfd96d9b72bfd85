#pragma once

#include "vm/base/assert.h"
#include "vm/jit/ir/graph.h"
#include "vm/object/profile.h"

namespace siphon::jit {

/// Puts nodes ahead of a loop that still has its LoopEntry.
///
/// A check there may fail where the loop would not have. It then deoptimises to the loop's header, and that loop gets
/// no more checks for the same reason.
class Preheader {
 public:
  Preheader(Graph& graph, const Loop& loop) : graph_(graph), block_(loop.preheader()), entry_(loop.entry()) {
    SIPHON_ASSERT(entry_->op == Op::kLoopEntry);
  }

  float frequency() const { return block_->frequency; }

  Node* place(Node* node) {
    node->block = block_;
    block_->nodes.insert(block_->nodes.end() - 2, node);
    return node;
  }
  Node* add(Op op, Type type, std::initializer_list<Node*> inputs) { return place(graph_.newNode(op, type, inputs)); }
  Node* constant(int64_t value) { return graph_.longConstant(value); }
  Node* widen(Node* value) { return add(Op::kConvert, Type::kLong, {value}); }
  Node* plus(Node* value, Node* amount) { return add(Op::kAdd, value->type, {value, amount}); }
  Node* plus(Node* value, int64_t amount) { return plus(value, graph_.constant(value->type, amount)); }
  Node* times(Node* value, int64_t factor) {
    return add(Op::kMul, value->type, {value, graph_.constant(value->type, factor)});
  }
  Node* select(const Condition& condition, Node* ifTrue, Node* ifFalse) {
    Node* node = add(Op::kSelect, ifTrue->type, {condition.left, condition.right, ifTrue, ifFalse});
    node->cond = condition.cond;
    return node;
  }
  Node* atLeastZero(Node* value) { return add(Op::kMax, Type::kLong, {value, constant(0)}); }

  bool takesChecks(TrapReason reason = TrapReason::kPredicate) const {
    return !entry_->state->method->profile->hasTrapped(entry_->state->bci, reason);
  }
  void addCheck(const Condition& condition, TrapReason reason = TrapReason::kPredicate) {
    Node* guard = place(graph_.newTest(Op::kGuard, condition));
    guard->state = entry_->state;
    guard->virtuals = entry_->virtuals;
    guard->reason = reason;
  }

 private:
  Graph& graph_;
  Block* block_;
  const Node* entry_;
};

}  // namespace siphon::jit
