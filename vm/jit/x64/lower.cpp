#include "vm/jit/x64/lower.h"

#include <algorithm>

#include "vm/base/flags.h"

namespace siphon::jit {
namespace {

bool takesImmediate(const Node* user, size_t index) {
  const Node* constant = user->input(index);
  bool isSmall = fitsInt32(constant->immediate);
  bool isLast = index == user->inputs.size() - 1;
  if (user->has(kCalls)) return true;
  if (user->has(kTests)) return index == 1 ? isSmall || isFloating(constant->type) : index >= 2;
  if (constant->isAddress() && !user->isAllocation() && user->op != Op::kBox) return false;
  switch (user->op) {
    case Op::kAdd:
    case Op::kSub:
    case Op::kMul:
    case Op::kAnd:
    case Op::kOr:
    case Op::kXor:
    case Op::kShl:
    case Op::kShr:
    case Op::kUshr:
      return isLast && (isSmall || isFloating(constant->type));
    case Op::kDiv:
      return isLast && isFloating(constant->type);
    case Op::kLoadElement:
    case Op::kStoreElement:
      if (index == 1) return constant->range.isWithin({0, 1 << 27});
      break;
    case Op::kLoadRaw:
    case Op::kStoreRaw:
    case Op::kCompareAndSwap:
    case Op::kAtomicAdd:
    case Op::kAtomicSwap:
      if (index == 0) return constant->isNull();
      if (index == 1) return constant->immediate >= 0 && constant->immediate < (1 << 30) && !user->input(0)->isNull();
      break;
    case Op::kNewInstance:
    case Op::kNewArray:
      return user->input(0)->isConstant();
    case Op::kBox:
      return index != 1;
    case Op::kCopy:
    case Op::kReturn:
      return true;
    default:
      break;
  }
  bool isStore = user->has(kWrites) || user->op == Op::kStoreRaw;
  return isStore && isLast && (constant->type == Type::kRef ? constant->isNull() : isSmall);
}

/// The offset of the field that the node loads from its input, if the test can compare it where it is; or -1.
int64_t comparableFieldOffset(const Node* node, const Node* test) {
  if (node->op == Op::kLoadClass) return Object::kClassOffset;
  if (node->op == Op::kArrayLength) return Array::kLengthOffset;
  if (node->op != Op::kLoadField || node->isVolatile) return -1;
  bool isWhole = classfile::stackType(node->access) == node->access;
  return isWhole || (test->cond <= Cond::kNotEqual && test->input(1)->isConstant(0)) ? node->immediate : -1;
}

/// Returns whether the comparison has taken over the job of the node just before it.
bool absorb(Node* test, Node* previous) {
  if (!test->has(kTests) || test->op == Op::kSelect || !isComparison(test->cond) || previous->useCount != 1 ||
      previous->replacement != nullptr)
    return false;
  bool isLeft = test->input(0) == previous;
  if (!isLeft && test->input(1) != previous) return false;
  if (previous->op == Op::kAnd && isLeft && test->cond <= Cond::kNotEqual) {
    Node* mask = previous->input(1);
    bool isWithBit =
        test->input(1) == mask && mask->isConstant() && std::has_single_bit(static_cast<uint64_t>(mask->immediate));
    if (!isWithBit && !test->input(1)->isConstant(0)) return false;
    test->setCondition({(test->cond == Cond::kEqual) != isWithBit ? Cond::kNoBitsInCommon : Cond::kBitsInCommon,
                        previous->input(0), mask});
    return true;
  }
  int64_t offset = comparableFieldOffset(previous, test);
  if (offset < 0 || previous->input(0)->isConstant()) return false;
  test->inputs[isLeft ? 0 : 1] = previous->input(0);
  test->immediate = offset;
  test->access = previous->op == Op::kLoadField ? previous->access : BasicType::kInt;
  test->loadsLeft = isLeft;
  test->loadsRight = !isLeft;
  return true;
}

/// `x & 255` of a byte that is loaded for just that is the load of an unsigned byte, as a boolean's is.
void loadUnsigned(Node* mask) {
  Node* load = mask->input(0);
  if (load->access != BasicType::kByte || !load->has(kReads) || load->useCount != 1 ||
      !mask->input(1)->isConstant(UINT8_MAX))
    return;
  load->access = BasicType::kBoolean;
  load->range = mask->range;
  load->useCount = mask->useCount;
  mask->replacement = load;
}

/// `(long) x & 0xFFFFFFFFL` is one move of 32 bits.
void widenUnsigned(Node* mask, Vector<Node*>& before) {
  Node* widened = mask->input(0);
  if (!mask->input(1)->isConstant(UINT32_MAX) || widened->op != Op::kConvert || widened->immediate != 0) return;
  if (widened->input(0)->type != Type::kInt || before.empty() || before.back() != widened || widened->useCount != 1)
    return;
  before.pop_back();
  mask->op = Op::kConvert;
  mask->inputs = widened->inputs;
  mask->immediate = 1;
}

void selectExtreme(Node* node) {
  node->cond = node->op == Op::kMin ? Cond::kLess : Cond::kGreater;
  node->op = Op::kSelect;
  node->inputs = copyNodes(std::array{node->input(0), node->input(1), node->input(0), node->input(1)});
}

/// Has a store do the load and the arithmetic that give its value, and takes those out of the nodes before it.
void updateInPlace(Node* store, Vector<Node*>& before) {
  constexpr ptrdiff_t kMaxDistance = 8;
  Node* value = store->inputs.back();
  bool combines = value->op == Op::kAdd || value->op == Op::kSub || (value->op >= Op::kAnd && value->op <= Op::kXor);
  if (!combines || value->replacement != nullptr || isFloating(value->type) || value->useCount != 1 ||
      value->block != store->block)
    return;
  if (classfile::stackType(store->access) != store->access) return;
  for (auto entry = before.rbegin(); entry != before.rend() && entry - before.rbegin() < kMaxDistance; ++entry) {
    Node* load = *entry;
    if (load->writes() != 0 || load->has(kSafepoint) || load->op == Op::kUnlock) return;
    bool isFirst = load == value->input(0);
    if (!isFirst && (load != value->input(1) || value->op == Op::kSub)) continue;
    if (load->op != (store->op == Op::kStoreField ? Op::kLoadField : Op::kLoadElement) || load->useCount != 1 ||
        load->access != store->access || load->immediate != store->immediate ||
        !std::equal(load->inputs.begin(), load->inputs.end(), store->inputs.begin()))
      continue;
    store->update = value->op;
    store->inputs.back() = value->input(isFirst ? 1 : 0);
    std::erase_if(before, [=](const Node* node) { return node == load || node == value; });
    return;
  }
}

/// Merges nodes that one instruction can do.
void combineNodes(Graph& graph) {
  bool replaced = false;
  for (Block* block : graph.blocks) {
    Vector<Node*> kept;
    kept.reserve(block->nodes.size());
    for (Node* node : block->nodes) {
      if (!kept.empty() && absorb(node, kept.back())) kept.pop_back();
      if ((node->op == Op::kMin || node->op == Op::kMax) && !isFloating(node->type)) selectExtreme(node);
      if (node->has(kWrites)) updateInPlace(node, kept);
      if (node->op == Op::kAnd && node->type == Type::kInt) loadUnsigned(node);
      if (node->op == Op::kAnd && node->type == Type::kLong) widenUnsigned(node, kept);
      replaced |= node->replacement != nullptr;
      kept.push_back(node);
    }
    block->nodes = std::move(kept);
  }
  if (replaced) graph.applyReplacements();
}

/// An operand from memory takes one of the few loads that each cycle allows, and floating registers are seldom short.
void hoistFloatingConstants(Graph& graph, const Loop& loop) {
  constexpr size_t kMaxHoisted = 6;
  if (!loop.isInnermost || loop.anyNode([](const Node* node) { return node->has(kCalls); })) return;
  const auto carried = static_cast<size_t>(
      std::ranges::count_if(loop.header->phis, [](const Node* phi) { return isFloating(phi->type); }));
  Vector<Node*> copies;
  auto hoist = [&](Node*& input) {
    if (!input->isConstant() || !isFloating(input->type)) return;
    auto found = std::ranges::find(copies, input, [](const Node* copy) { return copy->input(0); });
    if (found != copies.end()) {
      input = *found;
    } else if (carried + copies.size() < kMaxHoisted) {
      input = copies.emplace_back(graph.newNode(Op::kCopy, input->type, {input}));
      loop.preheader()->insertBeforeTerminator(input);
    }
  };
  for (const Block* block : loop.blocks) {
    if (2 * block->frequency < loop.header->frequency) continue;
    for (Node* node : block->nodes) std::ranges::for_each(node->inputs, hoist);
  }
}

/// Java compares unsigned numbers by adding the sign bit to both. Vectors want them so, which is why this comes late.
void compareUnsigned(Node* test) {
  auto isOffset = [](const Node* side) {
    return side->op == Op::kAdd && side->input(1)->isConstant(isWide(side->type) ? INT64_MIN : INT32_MIN);
  };
  const auto [cond, left, right] = test->condition();
  if (cond < Cond::kLess || cond > Cond::kLessOrEqual || !isOffset(left) || !isOffset(right)) return;
  constexpr int kToUnsigned = static_cast<int>(Cond::kBelow) - static_cast<int>(Cond::kLess);
  test->setCondition({static_cast<Cond>(static_cast<int>(cond) + kToUnsigned), left->input(0), right->input(0)});
}

}  // namespace

bool combineBitOperations(Graph& graph) {
  for (const Block* block : graph.blocks) {
    for (Node* node : block->nodes) {
      if (node->has(kWrites) || node->op == Op::kStoreRaw) node->inputs.back() = node->storedBits();
      if (node->has(kTests)) compareUnsigned(node);
      for (size_t side = 0; side < 2 && node->op == Op::kAnd && !node->input(1)->isConstant(); side++) {
        const Node* inner = node->input(side);
        Node* other = node->input(1 - side);
        bool withAllOnes = inner->inputs.size() == 2 && inner->input(1)->isConstant(-1);
        if (inner->op == Op::kXor && withAllOnes && inner->block == block) {
          node->op = Op::kAndNot;
          node->inputs = copyNodes(std::array{inner->input(0), other});
        } else if ((inner->op == Op::kNeg || (inner->op == Op::kAdd && withAllOnes)) && inner->input(0) == other) {
          node->op = inner->op == Op::kNeg ? Op::kLowestBit : Op::kWithoutLowestBit;
          node->inputs = copyNodes(std::array{other});
        }
      }
    }
  }
  return true;
}

bool splitProducts(Graph& graph) {
  bool changed = false;
  for (Block* block : graph.blocks) {
    for (size_t i = 0; i < block->nodes.size(); i++) {
      Node* product = block->nodes[i];
      if (product->op != Op::kMul || isFloating(product->type) || !product->input(1)->isConstant()) continue;
      const int64_t factor = product->input(1)->immediate;
      if (factor < 3 || !fitsInt32(factor) || isAddressFactor(factor)) continue;
      const bool adds = std::has_single_bit<uint64_t>(factor - 1);
      const uint64_t power = adds ? factor - 1 : factor + 1;
      if (!std::has_single_bit(power)) continue;
      Node* value = product->input(0);
      Node* shifted = graph.newNode(Op::kShl, product->type, {value, graph.intConstant(std::countr_zero(power))});
      shifted->block = block;
      block->nodes.insert(block->nodes.begin() + static_cast<ptrdiff_t>(i), shifted);
      product->op = adds ? Op::kAdd : Op::kSub;
      product->inputs = copyNodes(std::array{shifted, value});
      changed = true;
    }
  }
  return changed;
}

bool lowerToX64(Graph& graph) {
  combineNodes(graph);
  for (const Loop* loop : graph.loops) hoistFloatingConstants(graph, *loop);
  for (Block* block : graph.blocks) {
    Vector<Node*> lowered;
    lowered.reserve(block->nodes.size() + 2);
    for (Node* node : block->nodes) {
      for (size_t i = 0; i < node->inputs.size(); i++) {
        if (!node->input(i)->isConstant() || takesImmediate(node, i)) continue;
        Node* copy = lowered.emplace_back(graph.newNode(Op::kCopy, node->input(i)->type, {node->input(i)}));
        copy->block = block;
        copy->range = node->input(i)->range;
        node->inputs[i] = copy;
      }
      lowered.push_back(node);
    }
    block->nodes = std::move(lowered);
  }
  return true;
}

bool hasWideVectors() {
  // The processors that slow down for 512 bits are those from before VBMI2.
  return flags.UseAVX >= 3 && __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512dq") &&
         __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512cd") &&
         __builtin_cpu_supports("avx512vpopcntdq");
}

bool processorRunsCompiledCode() {
  __builtin_cpu_init();
  // Every processor that has these also has LZCNT.
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
}

}  // namespace siphon::jit
