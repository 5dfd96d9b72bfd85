#include <algorithm>

#include "vm/jit/ir/vector_program.h"
#include "vm/jit/passes/counted_loop.h"
#include "vm/jit/passes/passes.h"
#include "vm/jit/passes/vector_accesses.h"
#include "vm/jit/x64/lower.h"

// A loop qualifies if it counts up, its accesses advance by one element at a time, and its body is a single block with
// no checks left. A VectorLoop ahead of it does the iterations in groups, and the loop itself does the rest, or all of
// them if its arrays overlap badly.
namespace siphon::jit {
namespace {

bool isShift(Op op) { return op == Op::kShl || op == Op::kShr || op == Op::kUshr; }

/// Taking an operand in twice changes nothing.
bool isIdempotent(Op op) { return op == Op::kAnd || op == Op::kOr || op == Op::kMin || op == Op::kMax; }

class Vectorizer {
 public:
  Vectorizer(Graph& graph, const Loop& loop, const CountedLoop& counted)
      : graph_(graph),
        loop_(loop),
        counted_(counted),
        ahead_(graph, loop),
        accesses_(graph, loop, counted),
        program_(*make<VectorProgram>()) {}

  bool run() {
    if (!findAccumulator() || !findWork() || !translate()) return false;
    // A buffer may be a mapped file, and take any time to read.
    if (accesses_.anyIsRaw() && !counted_.makeSureItEndsSoon(ahead_, true)) return false;
    insertVectorLoop();
    return true;
  }

 private:
  /// A value that the vector loop needs.
  struct Lanes {
    Node* value;
    int remainingUses = 0;
    int vectorRegister = -1;
  };

  /// The vector loop leaves out such a store, and leaves the last iteration to the loop itself.
  bool isOverwrittenByLast(const Node* node) const {
    return node->op == Op::kStoreField && !loop_.defines(node->input(0));
  }

  bool findAccumulator() {
    for (Node* phi : loop_.header->phis) {
      if (phi == counted_.counter) continue;
      if (accumulator_ != nullptr || phi->type == Type::kRef) return false;
      accumulator_ = phi;
    }
    return accumulator_ == nullptr || findPartialResults();
  }

  /// Each lane may keep a total of its own if all that depends on the accumulator only adds to it, in one manner.
  /// A floating sum would round differently.
  bool findPartialResults() {
    Vector<const Node*> partial{accumulator_};
    auto isPartial = [&](const Node* value) { return std::count(partial.begin(), partial.end(), value) > 0; };
    std::optional<Op> manner;
    for (const Node* node : counted_.body->nodes) {
      auto uses = std::count_if(node->inputs.begin(), node->inputs.end(), isPartial);
      if (uses == 0 || isOverwrittenByLast(node)) continue;
      if (node->op == Op::kSelect) {
        if (uses != 2 || !isPartial(node->input(2)) || !isPartial(node->input(3))) return false;
      } else {
        Op op = node->op == Op::kSub && isPartial(node->input(0)) ? Op::kAdd : node->op;
        bool combines = isIdempotent(op) || (!isFloating(node->type) && (op == Op::kAdd || op == Op::kXor));
        if (uses != 1 || !combines || manner.value_or(op) != op) return false;
        manner = op;
      }
      partial.push_back(node);
    }
    program_.reduction = manner.value_or(Op::kMax);
    return isPartial(accumulator_->input(1));
  }

  Lanes* find(const Node* value) {
    auto found = std::find_if(needed_.begin(), needed_.end(), [=](const Lanes& lanes) { return lanes.value == value; });
    return found != needed_.end() ? &*found : nullptr;
  }

  void need(Node* value) {
    Lanes* lanes = find(value);
    (lanes != nullptr ? *lanes : needed_.emplace_back(Lanes{value})).remainingUses++;
  }

  static std::span<Node*> operandsOf(const Node* node) {
    if (VectorAccesses::isAccess(node)) return node->inputs.subspan(2);
    return isShift(node->op) && node->input(1)->isConstant() ? node->inputs.first(1) : node->inputs;
  }

  /// Walks back from the stores and the accumulator, so that what only computes an index is left out.
  bool findWork() {
    if (accumulator_ != nullptr) need(accumulator_->input(1));
    const Vector<Node*>& nodes = counted_.body->nodes;
    for (auto entry = nodes.rbegin() + 1; entry != nodes.rend(); ++entry) {
      Node* node = *entry;
      bool onlyGivesValue = node->has(kPure) || (VectorAccesses::isAccess(node) && node->has(kReads));
      if (node->op == Op::kPoll || (onlyGivesValue && find(node) == nullptr)) continue;
      if (isOverwrittenByLast(node)) {
        leavesLast_ = true;
        continue;
      }
      if (VectorAccesses::isAccess(node) ? !accesses_.add(node) : !node->has(kPure) || !hasVectorForm(node, 4))
        return false;
      work_.push_back(node);
      for (Node* operand : operandsOf(node)) need(operand);
    }
    std::reverse(work_.begin(), work_.end());
    auto any = [this](auto holds) {
      return std::any_of(needed_.begin(), needed_.end(), [&](const Lanes& lanes) { return holds(lanes.value->type); });
    };
    program_.usesMasks = hasWideVectors();
    if (accumulator_ == nullptr && find(counted_.counter) == nullptr &&
        !any([](Type type) { return type != Type::kInt; }))
      program_.intSize = leastIntSize();
    program_.lanes = (program_.usesMasks ? 64 : 32) / (any(isWide) ? 8 : program_.intSize);
    if (counted_.step != 1 && find(counted_.counter) != nullptr) return false;
    return !accesses_.isEmpty() && accesses_.addressCount() <= VectorProgram::kMaxAddresses &&
           !any([](Type type) { return type == Type::kRef; });
  }

  int leastIntSize() const {
    for (int size : {1, 2}) {
      auto fits = [=](const Node* node) {
        return VectorAccesses::isAccess(node) ? classfile::sizeInBytes(node->access) <= size
                                              : hasVectorForm(node, size);
      };
      if (std::ranges::all_of(work_, fits)) return size;
    }
    return 4;
  }

  int takeRegister() {
    int number = std::countr_one(busyRegisters_);
    busyRegisters_ |= 1U << number;
    fits_ &= number < VectorProgram::kRegisterCount;
    return number;
  }

  bool translate() {
    for (Lanes& lanes : needed_) {
      if (lanes.value->block == counted_.body) continue;
      if (loop_.defines(lanes.value) && lanes.value->op != Op::kPhi) return false;
      lanes.vectorRegister = takeRegister();
      if (!fits_) return false;
      lanes.remainingUses = INT32_MAX;
      if (lanes.value == counted_.counter) {
        program_.counter = lanes.vectorRegister;
      } else if (lanes.value == accumulator_) {
        program_.accumulator = lanes.vectorRegister;
        program_.accumulatorStart = VectorProgram::kFirstInput + static_cast<int>(invariants_.size());
        invariants_.push_back(isIdempotent(program_.reduction) ? accumulator_->input(0)
                                                               : graph_.constant(accumulator_->type, 0));
      } else {
        int input = VectorProgram::kFirstInput + static_cast<int>(invariants_.size());
        program_.setup.push_back(
            {.op = Op::kParameter, .type = lanes.value->type, .input = input, .result = lanes.vectorRegister});
        invariants_.push_back(lanes.value);
      }
    }
    for (Node* node : work_) {
      program_.body.push_back(stepFor(node));
      if (!fits_) return false;
    }
    if (accumulator_ != nullptr) program_.nextAccumulator = find(accumulator_->input(1))->vectorRegister;
    return true;
  }

  VectorProgram::Step stepFor(Node* node) {
    std::span<Node*> operands = operandsOf(node);
    VectorProgram::Step step{node->op,   node->type,   operands.empty() ? Type::kVoid : operands[0]->type,
                             node->cond, node->access, node->immediate};
    if (isShift(node->op)) step.immediate = node->input(1)->immediate;
    if (VectorAccesses::isAccess(node)) {
      step.input = accesses_.addressOf(node);
      step.op = node->type == Type::kVoid ? Op::kStoreElement : Op::kLoadElement;
      step.immediate = accesses_.displacementOf(node);
    }
    // The result has a register of its own, so a step may write it before it has read all operands.
    if (node->type != Type::kVoid) step.result = takeRegister();
    if (Lanes* own = find(node)) own->vectorRegister = step.result;
    for (size_t i = 0; i < operands.size(); i++) {
      Lanes& lanes = *find(operands[i]);
      step.operands[i] = lanes.vectorRegister;
      if (--lanes.remainingUses == 0) busyRegisters_ &= ~(1U << lanes.vectorRegister);
    }
    return step;
  }

  void insertVectorLoop() {
    Node* trips = ahead_.plus(counted_.countTrips(ahead_), leavesLast_ ? -1 : 0);
    Node* count =
        program_.usesMasks ? trips : ahead_.add(Op::kAnd, Type::kLong, {trips, graph_.longConstant(-program_.lanes)});
    count = ahead_.atLeastZero(count);
    Vector<Node*> addresses = accesses_.writeAddresses(count, program_.lanes);

    Node* start = ahead_.widen(counted_.start());
    Vector<Node*> inputs{start, ahead_.plus(start, count)};
    inputs.insert(inputs.end(), invariants_.begin(), invariants_.end());
    for (Node* address : addresses) {
      program_.addresses.push_back(static_cast<int>(inputs.size()));
      inputs.push_back(address);
    }
    Node* node = ahead_.place(
        graph_.newNode(Op::kVectorLoop, accumulator_ != nullptr ? accumulator_->type : Type::kVoid, inputs));
    node->subject = &program_;

    counted_.counter->inputs[0] =
        ahead_.add(Op::kConvert, Type::kInt, {ahead_.plus(start, ahead_.times(count, counted_.step))});
    if (accumulator_ != nullptr) {
      accumulator_->inputs[0] = isIdempotent(program_.reduction)
                                    ? node
                                    : ahead_.add(program_.reduction, node->type, {accumulator_->input(0), node});
    }
    for (Block* block : loop_.blocks) {
      block->frequency = ahead_.frequency() * (program_.usesMasks ? 1 : static_cast<float>(program_.lanes) / 2);
    }
  }

  Graph& graph_;
  const Loop& loop_;
  const CountedLoop& counted_;
  Preheader ahead_;
  VectorAccesses accesses_;
  VectorProgram& program_;
  Node* accumulator_ = nullptr;
  /// In the order of the body.
  Vector<Node*> work_;
  Vector<Lanes> needed_;
  Vector<Node*> invariants_;
  uint32_t busyRegisters_ = 0;
  bool leavesLast_ = false;
  bool fits_ = true;
};

bool vectorize(Graph& graph, const Loop& loop) {
  constexpr size_t kMaxBodySize = 100;
  constexpr float kMinFrequency = 0.5F;
  if (loop.blocks.size() != 2 || loop.blocks[1]->nodes.size() > kMaxBodySize) return false;
  if (!std::ranges::all_of(loop.header->nodes, [](const Node* node) { return node->has(kPure | kEndsBlock); }))
    return false;
  if (loop.header->frequency < std::max(kMinFrequency, kMinTripsForVectors * loop.preheader()->frequency)) return false;
  std::optional<CountedLoop> counted = findCountedLoop(loop);
  return counted && counted->step > 0 && Vectorizer(graph, loop, *counted).run();
}

}  // namespace

bool vectorizeLoops(Graph& graph) {
  if (graph.loops.empty()) return false;
  removeDeadCode(graph);
  bool changed = false;
  for (const Loop* loop : graph.loops) changed |= vectorize(graph, *loop);
  if (changed) graph.analyze();
  return changed && simplify(graph);
}

}  // namespace siphon::jit
