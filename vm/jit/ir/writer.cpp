#include "vm/jit/ir/writer.h"

#include <algorithm>

namespace siphon::jit {
namespace {

constexpr size_t kMaxKnownAccesses = 24;

bool isSameLocation(const Node* first, const Node* second) {
  return first->input(0) == second->input(0) && first->alias == second->alias && first->access == second->access &&
         (first->isElementAccess() ? first->input(1) == second->input(1) : first->immediate == second->immediate);
}

/// As a value, or null for none, plus a constant. A LinearForm sees more, but this runs for each pair of accesses.
std::pair<const Node*, int64_t> splitOffset(const Node* index) {
  if (index->isConstant()) return {nullptr, index->immediate};
  if (index->op == Op::kAdd && index->input(1)->isConstant()) return {index->input(0), index->input(1)->immediate};
  return {index, 0};
}

bool mayOverlap(const Node* first, const Node* second) {
  if (first->alias != second->alias) return false;
  const Node* firstObject = first->input(0);
  const Node* secondObject = second->input(0);
  if (firstObject != secondObject && firstObject->isAllocation() && secondObject->isAllocation()) return false;
  if (!first->isElementAccess()) return first->subject == second->subject;
  if (first->access != second->access) return true;
  auto [firstBase, firstOffset] = splitOffset(first->input(1));
  auto [secondBase, secondOffset] = splitOffset(second->input(1));
  return firstBase != secondBase || firstOffset == secondOffset;
}

Node* ofElement(Node* access, BasicType element) {
  access->access = element;
  access->alias = aliasOfElements(element);
  return access;
}

/// `bit != 0 ? 1 : 0` is the bit.
Node* testedBit(const Node* select) {
  auto [cond, left, right] = select->condition();
  if (cond > Cond::kNotEqual || left->type != Type::kInt || select->type != Type::kInt) return nullptr;
  const size_t ifSet = cond == Cond::kNotEqual ? 2 : 3;
  const bool givesBit = select->input(ifSet)->isConstant(1) && select->input(5 - ifSet)->isConstant(0);
  return givesBit && right->isConstant(0) && left->range.isWithin({0, 1}) ? left : nullptr;
}

/// Min or Max, if that is what the Select gives.
std::optional<Op> extremeOf(const Node* select) {
  auto [cond, left, right] = select->condition();
  if (cond < Cond::kLess || cond > Cond::kLessOrEqual) return std::nullopt;
  bool takesLeft = select->input(2) == left && select->input(3) == right;
  if (!takesLeft && (select->input(2) != right || select->input(3) != left)) return std::nullopt;
  return takesLeft == (cond == Cond::kLess || cond == Cond::kLessOrEqual) ? Op::kMin : Op::kMax;
}

bool isSameValue(const Node* first, const Node* second) {
  return first->op == second->op && first->type == second->type && first->cond == second->cond &&
         first->access == second->access && first->immediate == second->immediate &&
         std::equal(first->inputs.begin(), first->inputs.end(), second->inputs.begin());
}

/// Whether the access is of a field that has not been written since its object was made, a little earlier in the block.
bool isStillZero(const Node* access, const Block* block) {
  constexpr ptrdiff_t kMaxDistance = 48;
  const Node* object = access->input(0);
  if (object->op != Op::kNewInstance || object->block != block || access->isElementAccess()) return false;
  for (auto node = block->nodes.rbegin(); node != block->nodes.rend(); ++node) {
    if (*node == object) return true;
    bool mayWrite = (*node)->has(kWrites) ? mayOverlap(access, *node) : (*node)->writes() != 0;
    if (mayWrite || node - block->nodes.rbegin() > kMaxDistance) break;
  }
  return false;
}

}  // namespace

void Writer::enter(Block* block) {
  block_ = block;
  block->findDominator();
  inheritMemory(block);
  if (block->predecessors.size() != 1) return;
  const Block* predecessor = block->predecessors[0];
  if (const Node* end = predecessor->terminator(); end->op == Op::kBranch) {
    assume(predecessor->successors[0] == block ? end->condition() : end->condition().negated());
  }
}

void Writer::inheritMemory(Block* block) {
  if (block->id >= memoryOfBlock_.size()) memoryOfBlock_.resize(2 * graph.blockCount());
  // Until loops have been analysed, one may write anything.
  if (block->predecessors.empty() || (block->isLoopHeader && block->loop == nullptr)) return;
  for (Node* access : memoryOfBlock_[block->predecessors[0]->id]) {
    auto knowsIt = [&](const Block* predecessor) {
      const KnownAccesses& known = memoryOfBlock_[predecessor->id];
      return std::find(known.begin(), known.end(), access) != known.end();
    };
    if (block->isLoopHeader ? (block->loop->writes >> access->alias & 1) == 0
                            : std::all_of(block->predecessors.begin() + 1, block->predecessors.end(), knowsIt)) {
      if (memory().empty()) memory().reserve(8);
      memory().push_back(access);
    }
  }
}

Node* Writer::append(Node* node) {
  node->block = block_;
  if (block_->nodes.empty()) block_->nodes.reserve(4);
  block_->nodes.push_back(node);
  return node;
}

Node* Writer::add(Node* node) {
  if (node->has(kTests)) return addTest(node);
  // An address is another number in another run.
  if (node->op < Op::kSelect && std::ranges::any_of(node->inputs, &Node::isAddress)) return number(node);
  if (Node* simpler = node->op < Op::kSelect ? foldArithmetic(*this, node) : foldAccess(*this, node)) return simpler;
  if (node->has(kPure)) return number(node);
  if (node->op == Op::kStoreRaw && node->accessesRawBytes()) {
    std::erase_if(memory(), [=](const Node* other) { return other->alias == node->alias; });
  } else if (node->has(kWritesAll) || node->isVolatile) {
    memory().clear();
  } else if (node->has(kWrites) || (node->has(kReads) && node->op != Op::kLoadRaw)) {
    return addAccess(node);
  }
  return append(node);
}

Node* Writer::addTest(Node* node) {
  Condition condition = node->condition();
  std::optional<bool> outcome = evaluate(condition);
  if (!outcome && condition.cond <= Cond::kNotEqual && condition.right->isConstant(0))
    condition.left = foldForTestOfZero(*this, condition.left);
  node->setCondition(condition);
  node->skipsNullTest = isTypeTest(condition.cond) && typeOf(condition.left).isNonNull;
  if (node->op == Op::kSelect) {
    Node* ifTrue = node->input(2);
    Node* ifFalse = node->input(3);
    if (outcome || ifTrue == ifFalse) return outcome.value_or(true) ? ifTrue : ifFalse;
    if (Node* bit = testedBit(node)) return bit;
    if (std::optional<Op> extreme = extremeOf(node)) return binary(*extreme, ifTrue, ifFalse);
    node->range = ifTrue->range.unite(ifFalse->range);
    if (ifTrue->isSymbol() && ifFalse->isSymbol()) node->refType = ifTrue->refType.unite(ifFalse->refType);
    return number(node);
  }
  if (node->op == Op::kGuard) {
    if (outcome.value_or(false)) return nullptr;
    assume(condition);
  }
  return append(node);
}

Node* Writer::addAccess(Node* node) {
  KnownAccesses& known = memory();
  if (node->has(kReads)) {
    auto found =
        std::find_if(known.begin(), known.end(), [=](const Node* other) { return isSameLocation(node, other); });
    if (found != known.end()) return (*found)->has(kReads) ? *found : narrow((*found)->inputs.back(), node->access);
    if (isStillZero(node, block_)) return graph.constant(node->type, 0);
  } else {
    if (node->inputs.back()->isConstant(0) && isStillZero(node, block_)) return nullptr;
    std::erase_if(known, [=](const Node* other) { return mayOverlap(node, other); });
  }
  if (known.size() == kMaxKnownAccesses) known.erase(known.begin());
  known.push_back(node);
  return append(node);
}

Node* Writer::number(Node* node) {
  uint64_t hash = static_cast<uint64_t>(node->op) + 64 * node->immediate;
  for (const Node* input : node->inputs) hash = hash * 8191 + input->id;
  NumberedValue*& bucket = values_[(hash * 0x9E3779B97F4A7C15 >> 40) % values_.size()];
  for (NumberedValue* entry = bucket; entry != nullptr; entry = entry->next) {
    if (isSameValue(entry->node, node) && entry->node->block->dominates(block_)) return entry->node;
  }
  bucket = make<NumberedValue>(node, bucket);
  return append(node);
}

Node* Writer::binary(Op op, Node* left, int64_t right) {
  return binary(op, left, graph.constant(isShift(op) ? Type::kInt : left->type, right));
}

Node* Writer::narrow(Node* value, BasicType type) {
  if (classfile::stackType(type) == type) return value;
  if (type == BasicType::kBoolean) return binary(Op::kAnd, value, 1);
  Node* node = graph.newNode(Op::kNarrow, Type::kInt, {value});
  node->access = type;
  return add(node);
}

Node* Writer::select(const Condition& condition, Node* ifTrue, Node* ifFalse) {
  Node* node = graph.newNode(Op::kSelect, ifTrue->type, {condition.left, condition.right, ifTrue, ifFalse});
  node->cond = condition.cond;
  return add(node);
}

Node* Writer::loadMetadata(Node* address, size_t offset, BasicType type) {
  Node* node = graph.newNode(Op::kLoadMetadata, jit::typeOf(type), {address});
  node->access = type;
  node->immediate = static_cast<int64_t>(offset);
  return add(node);
}

Node* Writer::loadElement(BasicType element, Node* array, Node* index) {
  return add(ofElement(graph.newNode(Op::kLoadElement, jit::typeOf(element), {array, index}), element));
}

void Writer::storeElement(BasicType element, Node* array, Node* index, Node* value) {
  add(ofElement(graph.newNode(Op::kStoreElement, Type::kVoid, {array, index, value}), element));
}

void Writer::guard(const Condition& condition, State* state, TrapReason reason) {
  Node* node = graph.newTest(Op::kGuard, condition);
  node->state = state;
  node->reason = reason;
  add(node);
}

void Writer::jump(Block* target) {
  append(graph.newNode(Op::kJump, Type::kVoid));
  Graph::addEdge(block_, target);
}

std::pair<Block*, Block*> Writer::branch(const Condition& condition, float probability) {
  add(graph.newTest(Op::kBranch, condition));
  Block* ifTrue = graph.newBlock(block_->frequency * probability);
  Block* ifFalse = graph.newBlock(block_->frequency * (1 - probability));
  Graph::addEdge(block_, ifTrue);
  Graph::addEdge(block_, ifFalse);
  return {ifTrue, ifFalse};
}

Node* Writer::merge(std::span<Node* const> values) {
  if (std::count(values.begin(), values.end(), nullptr) > 0) return nullptr;
  if (std::count(values.begin(), values.end(), values[0]) == std::ssize(values)) return values[0];
  Node* phi = graph.newPhi(block_, values[0]->type, values);
  refinePhi(phi);
  return phi;
}

void Writer::refinePhi(Node* phi) const {
  std::optional<RefType> type;
  std::optional<IntRange> range;
  bool mayBeNull = false;
  for (size_t i = 0; i < phi->inputs.size(); i++) {
    const Node* input = phi->input(i);
    const Block* predecessor = phi->block->predecessors[i];
    if (input->isNull()) {
      mayBeNull = true;
    } else if (phi->type == Type::kRef) {
      RefType incoming = facts_.typeOf(input, predecessor);
      type = type ? type->unite(incoming) : incoming;
    } else if (phi->type == Type::kInt) {
      IntRange incoming = facts_.rangeOf(input, predecessor);
      range = range ? range->unite(incoming) : incoming;
    }
  }
  phi->refType = type.value_or(RefType{});
  phi->refType.isNonNull &= !mayBeNull;
  phi->range = range.value_or(IntRange{});
}

}  // namespace siphon::jit
