#include "vm/jit/passes/vector_translator.h"

#include <algorithm>

namespace siphon::jit {
namespace {

/// Of the registers, so many keep one value throughout. Any more invariant values are loaded for each use.
constexpr int kMaxPinned = 9;
constexpr int kPinned = INT32_MAX;

}  // namespace

Vector<Node*> VectorTranslator::operandsOf(const Node* node) const {
  if (VectorAccesses::isAccess(node)) return node->has(kReads) ? Vector<Node*>{} : Vector<Node*>{node->storedBits()};
  if (isShift(node->op) && !loop_.defines(node->input(1))) return {node->input(0)};
  return {node->inputs.begin(), node->inputs.end()};
}

void VectorTranslator::need(Node* value) {
  (needs(value) ? find(value) : needed_.emplace_back(Lanes{value})).remainingUses++;
}

int VectorTranslator::addInput(Input input) {
  inputs_.push_back(input);
  return static_cast<int>(inputs_.size());
}

int VectorTranslator::takeRegister() {
  int number = std::countr_one(busyRegisters_);
  fits_ &= number < VectorProgram::kRegisterCount;
  if (fits_) busyRegisters_ |= 1U << number;
  return number;
}

int VectorTranslator::pin(Lanes& lanes) {
  lanes.remainingUses = kPinned;
  return lanes.vectorRegister = takeRegister();
}

VectorProgram::Step VectorTranslator::broadcast(const Lanes& lanes) {
  return {.op = Op::kParameter, .type = lanes.value->type, .input = lanes.input, .result = lanes.vectorRegister};
}

bool VectorTranslator::translate(std::span<Node* const> work, std::span<Node* const> accumulators) {
  for (size_t i = 0; i < accumulators.size(); i++) {
    VectorProgram::Total& total = program_.totals[i];
    total.accumulator = pin(find(accumulators[i]));
    total.input =
        addInput({isIdempotent(total.reduction) ? accumulators[i]->input(0)
                                                : graph_.constant(total.type, total.reduction == Op::kMul ? 1 : 0)});
  }
  if (needs(counted_.counter)) {
    program_.counter = {pin(find(counted_.counter)), addInput({counted_.start()}), counted_.step};
  }
  for (Lanes& lanes : needed_) {
    if (loop_.defines(lanes.value)) continue;
    lanes.input = addInput({lanes.value});
    if (std::popcount(busyRegisters_) >= kMaxPinned) continue;
    pin(lanes);
    program_.setup.push_back(broadcast(lanes));
  }
  for (Node* node : work) addStep(node);
  for (size_t i = 0; i < accumulators.size(); i++)
    program_.totals[i].next = find(accumulators[i]->input(1)).vectorRegister;
  return fits_ && 1 + inputs_.size() + accesses_.addressCount() <= VectorProgram::kMaxInputs;
}

void VectorTranslator::addStep(Node* node) {
  Vector<Node*> operands = operandsOf(node);
  VectorProgram::Step step{node->op,   node->type,   operands.empty() ? Type::kVoid : operands[0]->type,
                           node->cond, node->access, node->immediate};
  if (VectorAccesses::isAccess(node)) {
    step.input = accesses_.addressOf(node);
    step.op = node->type == Type::kVoid ? Op::kStoreElement : Op::kLoadElement;
    step.immediate = accesses_.displacementOf(node);
  } else if (isShift(node->op) && node->input(1)->isConstant()) {
    step.immediate = node->input(1)->immediate;
  } else if (isShift(node->op) && operands.size() == 1) {
    step.input = addInput({node->input(1), isWide(node->type) ? 63 : 31});
  }
  uint32_t freed = 0;
  for (size_t i = 0; i < operands.size(); i++) {
    Lanes& lanes = find(operands[i]);
    bool isLoaded = lanes.input != 0 && lanes.remainingUses != kPinned;
    if (isLoaded) {
      lanes.vectorRegister = takeRegister();
      program_.body.push_back(broadcast(lanes));
    }
    step.operands[i] = lanes.vectorRegister;
    if (lanes.remainingUses != kPinned && (--lanes.remainingUses == 0 || isLoaded)) freed |= 1U << lanes.vectorRegister;
  }
  // The result has a register of its own, so a step may write it before it has read all operands.
  if (node->type != Type::kVoid) find(node).vectorRegister = step.result = takeRegister();
  busyRegisters_ &= ~freed;
  program_.body.push_back(step);
}

Vector<Node*> VectorTranslator::writeInputs(Preheader& ahead, Node* elementCount) const {
  Vector<Node*> written{elementCount};
  for (auto [value, mask] : inputs_) {
    written.push_back(mask == 0 ? value : ahead.add(Op::kAnd, Type::kInt, {value, graph_.intConstant(mask)}));
  }
  return written;
}

}  // namespace siphon::jit
