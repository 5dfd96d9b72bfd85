#pragma once

#include <optional>

#include "vm/jit/ir/facts.h"
#include "vm/jit/ir/graph.h"

namespace siphon::jit {

/// Appends nodes to blocks, and simplifies each on the way in: it folds constants and identities, merges equal values,
/// forwards stores and loads to later loads, and drops checks whose outcome is known. The builder writes the graph
/// through it, and the simplify pass writes it again.
///
/// A block is entered after all its predecessors have been written, but for back edges.
class Writer {
 public:
  explicit Writer(Graph& target) : graph(target), facts_(target) {}

  void enter(Block* block);
  /// Goes on in a block that was entered and has not ended.
  void resume(Block* block) { block_ = block; }
  Block* block() const { return block_; }

  /// Returns the node itself, or the one that gives its value, or null if a node with no value is not needed.
  Node* add(Node* node);
  Node* add(Op op, Type type, std::initializer_list<Node*> inputs = {}) { return add(graph.newNode(op, type, inputs)); }
  /// Places the node as it is.
  Node* append(Node* node);

  /// Of the type of its first input.
  Node* binary(Op op, Node* left, Node* right) { return add(op, left->type, {left, right}); }
  Node* binary(Op op, Node* left, int64_t right);
  Node* convert(Node* value, Type type) { return value->type == type ? value : add(Op::kConvert, type, {value}); }
  /// To the range that a field, element or result of this type has.
  Node* narrow(Node* value, BasicType type);
  Node* select(const Condition& condition, Node* ifTrue, Node* ifFalse);
  /// 1 or 0.
  Node* materialize(const Condition& condition) {
    return select(condition, graph.intConstant(1), graph.intConstant(0));
  }
  Node* loadClass(Node* object) { return add(Op::kLoadClass, Type::kInt, {object}); }
  Node* arrayLength(Node* array) { return add(Op::kArrayLength, Type::kInt, {array}); }
  Node* loadMetadata(Node* address, size_t offset, BasicType type);
  /// Neither checks anything.
  Node* loadElement(BasicType element, Node* array, Node* index);
  void storeElement(BasicType element, Node* array, Node* index, Node* value);
  /// Calls a C function that neither collects nor throws.
  template <typename Function>
  Node* callLeaf(Op op, Function* function, Type result, std::span<Node* const> inputs) {
    Node* call = graph.newNode(op, result, inputs);
    call->subject = reinterpret_cast<const void*>(function);
    return add(call);
  }
  void guard(const Condition& condition, State* state, TrapReason reason);

  /// Ends the current block.
  void jump(Block* target);
  /// Ends the current block with two new successors, which are not yet entered.
  std::pair<Block*, Block*> branch(const Condition& condition, float probability);
  /// The value in the current block that is one of these, by predecessor. Null if any is.
  Node* merge(std::span<Node* const> values);
  /// Gives a phi of a block that is no loop header what all its inputs have in common.
  void refinePhi(Node* phi) const;

  std::optional<bool> evaluate(Condition& condition) const { return facts_.evaluate(condition, block_); }
  void assume(const Condition& condition) { facts_.assume(condition, block_); }
  RefType typeOf(const Node* reference) const { return facts_.typeOf(reference, block_); }
  IntRange rangeOf(const Node* integer) const { return facts_.rangeOf(integer, block_); }

  Graph& graph;

 private:
  /// A load or store, whose location still holds what it read or wrote.
  using KnownAccesses = Vector<Node*>;

  struct NumberedValue {
    Node* node;
    NumberedValue* next;
  };

  Node* addTest(Node* node);
  Node* addAccess(Node* node);
  Node* number(Node* node);
  void inheritMemory(Block* block);
  KnownAccesses& memory() { return memoryOfBlock_[block_->id]; }

  Facts facts_;
  Block* block_ = nullptr;
  Vector<NumberedValue*> values_ = Vector<NumberedValue*>(512);
  Vector<KnownAccesses> memoryOfBlock_;
};

/// What a simpler node gives the same value as this one, or null. May reorder the node's inputs, and sets its range.
Node* foldArithmetic(Writer& writer, Node* node);
/// For a remainder by a power of two, a simpler value that is zero just when that is; otherwise the value itself.
Node* foldForTestOfZero(Writer& writer, Node* value);
/// The same as foldArithmetic() for the ops that read objects and classes.
Node* foldAccess(Writer& writer, Node* node);

}  // namespace siphon::jit
