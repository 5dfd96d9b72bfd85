#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

#include "vm/base/assert.h"
#include "vm/code/safepoint_info.h"
#include "vm/jit/ir/arena.h"
#include "vm/jit/ir/ops.h"
#include "vm/object/class.h"
#include "vm/object/known.h"

namespace siphon::jit {

struct Block;
struct Node;

constexpr Type typeOf(BasicType type) {
  switch (type) {
    case BasicType::kLong:
      return Type::kLong;
    case BasicType::kFloat:
      return Type::kFloat;
    case BasicType::kDouble:
      return Type::kDouble;
    case BasicType::kReference:
      return Type::kRef;
    case BasicType::kVoid:
      return Type::kVoid;
    default:
      return Type::kInt;
  }
}

/// What is certain of a reference.
struct RefType {
  /// It is null or an instance of this; null if nothing is known.
  Class* bound = nullptr;
  bool isExact = false;
  bool isNonNull = false;

  /// Notices that a final class has no subclasses.
  static RefType instanceOf(Class& type);
  /// Both hold.
  RefType intersect(RefType other) const;
  /// One of them holds.
  RefType unite(RefType other) const;
};

/// What is certain of an int.
struct IntRange {
  int32_t low = INT32_MIN;
  int32_t high = INT32_MAX;

  static IntRange of(BasicType type);
  /// Everything, if a bound does not fit.
  static IntRange between(int64_t low, int64_t high) {
    return fitsInt32(low) && fitsInt32(high) ? IntRange{static_cast<int32_t>(low), static_cast<int32_t>(high)}
                                             : IntRange{};
  }
  bool isWithin(IntRange other) const { return low >= other.low && high <= other.high; }
  IntRange unite(IntRange other) const { return {std::min(low, other.low), std::max(high, other.high)}; }
};

/// What the interpreter would hold at one point of a method, inside the invokes of its callers. Shared between nodes.
struct State {
  Method* method;
  int bci;
  State* caller;
  uint16_t stackSize;
  uint16_t lockCount;
  /// It or a caller has a handler for its bci, or holds a lock.
  bool catches;
  /// Locals, then stack, then locks. Null is a dead slot.
  std::span<Node*> values;
  /// As Scope::skippedLocks.
  uint32_t skippedLocks = 0;
  /// For walks that visit each state once; see Graph::newVisit().
  uint32_t visit = 0;
};

/// The class of a VirtualObject, and those of its fields or elements that the method touches.
struct Shape {
  struct Slot {
    uint32_t offset;
    BasicType type;
  };

  Class* type;
  int32_t length;
  Vector<Slot> slots;
  /// For a Box, its cache.
  Node* boxCache = nullptr;
};

/// The contents of a VirtualObject where one node's state names it.
struct VirtualState {
  Node* object;
  std::span<Node*> values;
  VirtualState* next;
};

struct SwitchTable {
  struct Case {
    int32_t key;
    uint32_t successor;
  };

  /// In order of key. All other keys go to the first successor.
  Vector<Case> cases;

  uint32_t successorFor(int32_t key) const;
};

struct Condition {
  Cond cond;
  Node* left;
  Node* right;

  Condition negated() const { return {negate(cond), left, right}; }
};

/// An operation, and the value that it gives. ops.h says what each op's inputs and `immediate` mean.
struct Node {
  Op op;
  Type type;
  Cond cond = Cond::kEqual;
  BasicType access = BasicType::kInvalid;
  /// Fields and elements with different aliases are different memory. Below 64.
  uint8_t alias = 0;
  TrapReason reason = TrapReason::kNone;
  Resume resume = Resume::kReexecute;
  /// For a constant array: how many levels of its elements never change once they are set.
  uint8_t stableDepth = 0;
  /// For a load: it is never merged or moved, and no later load is either.
  bool isVolatile : 1 = false;
  /// For a store of a reference: its card needs no mark.
  bool skipsBarrier : 1 = false;
  /// For a type test: its object is not null.
  bool skipsNullTest : 1 = false;
  /// For a comparison, after lowering: that side is an object, and its field at `immediate` is what is compared.
  bool loadsLeft : 1 = false;
  bool loadsRight : 1 = false;
  /// For a store, after lowering: unless this is Constant, it combines what is there with its value by this op.
  Op update = Op::kConstant;

  uint32_t id = 0;
  /// As counted by the last removal of dead code.
  uint32_t useCount = 0;
  std::span<Node*> inputs = {};
  int64_t immediate = 0;
  const void* subject = nullptr;
  State* state = nullptr;
  VirtualState* virtuals = nullptr;
  Block* block = nullptr;
  /// Set by a pass that has found another node to do its job; see Graph::applyReplacements().
  Node* replacement = nullptr;
  RefType refType = {};
  IntRange range = {};

  bool has(uint16_t traits) const { return (kOpTraits[static_cast<int>(op)] & traits) != 0; }
  Node* input(size_t index) const { return inputs[index]; }
  bool isConstant() const { return op == Op::kConstant; }
  bool isConstant(int64_t value) const { return isConstant() && immediate == value; }
  bool isNull() const { return type == Type::kRef && isConstant(0); }
  /// A constant kInt that stands for the metadata in `subject`. Its value is only good for telling it from others.
  bool isAddress() const { return isConstant() && subject != nullptr; }
  /// An address or an object: its bits are filled in when the code is installed.
  bool isSymbol() const { return isAddress() || (isConstant() && type == Type::kRef && immediate != 0); }
  Class& asClass() const { return subjectAs<Class>(); }
  template <typename T>
  T& subjectAs() const {
    return *static_cast<T*>(const_cast<void*>(subject));
  }

  Condition condition() const { return {cond, inputs[0], inputs[1]}; }
  void setCondition(const Condition& condition) {
    cond = condition.cond;
    inputs[0] = condition.left;
    inputs[1] = condition.right;
  }
  /// For a LoadField or StoreField.
  void setField(const Field& field);
  void appendInput(Node* input);
  void removeInput(size_t index);

  /// The aliases that it may write, a bit each.
  uint64_t writes() const {
    if (op == Op::kStoreRaw && accessesRawBytes()) return uint64_t{1} << alias;
    return has(kWritesAll) || isVolatile ? ~uint64_t{0} : has(kWrites) ? uint64_t{1} << alias : 0;
  }
  /// In a byte array or outside the heap, as a buffer does, so it reaches no field.
  bool accessesRawBytes() const { return (op == Op::kLoadRaw || op == Op::kStoreRaw) && alias != 0 && !isVolatile; }
  bool isElementAccess() const { return op == Op::kLoadElement || op == Op::kStoreElement; }
  /// For a store: its value, without a narrowing that the store does by itself.
  Node* storedBits() const {
    Node* value = inputs.back();
    bool isImplied =
        value->op == Op::kNarrow && classfile::sizeInBytes(access) <= classfile::sizeInBytes(value->access);
    return isImplied ? value->input(0) : value;
  }
  /// A new array of which a copy is about to fill as many elements as its last input says.
  bool isFilledArray() const { return op == Op::kNewArray && inputs.size() > 2; }
  /// Its object is distinct from every other one. A Box is not: it may be shared.
  bool isAllocation() const { return op == Op::kNewInstance || op == Op::kNewArray; }
  bool isDroppable() const { return has(kPure | kDroppable) || (has(kReads) && !isVolatile); }

  /// Gives each `Node*&` that deoptimisation needs here. With a `visit`, skips the states that have had it.
  template <typename Action>
  void forEachStateValue(Action action, uint32_t visit = 0) {
    auto give = [&](Node*& value) { action(value->op == Op::kOffset ? value->inputs[0] : value); };
    for (State* scope = state; scope != nullptr && (visit == 0 || scope->visit != visit); scope = scope->caller) {
      if (visit != 0) scope->visit = visit;
      for (Node*& value : scope->values) {
        if (value != nullptr) give(value);
      }
    }
    for (VirtualState* object = virtuals; object != nullptr; object = object->next) {
      for (Node*& value : object->values) give(value);
    }
  }
};

/// The node that now does this one's job.
inline Node* resolve(Node* node) {
  while (node->replacement != nullptr) node = node->replacement;
  return node;
}

inline std::span<Node*> copyNodes(std::span<Node* const> nodes) {
  Node** copy = ArenaAllocator<Node*>().allocate(nodes.size());
  std::copy(nodes.begin(), nodes.end(), copy);
  return {copy, nodes.size()};
}

inline uint8_t aliasOfElements(BasicType element) {
  return static_cast<uint8_t>(element == BasicType::kBoolean ? BasicType::kByte : element);
}

inline uint8_t aliasOf(const Field& field) {
  constexpr uint32_t kFirst = static_cast<uint32_t>(BasicType::kReference) + 1;
  return kFirst + (field.hash ^ field.holder->hash) % (64 - kFirst);
}

}  // namespace siphon::jit
