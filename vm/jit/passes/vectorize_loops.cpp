#include <algorithm>
#include <numeric>

#include "vm/jit/passes/passes.h"
#include "vm/jit/passes/repeated_statement.h"
#include "vm/jit/passes/vector_translator.h"
#include "vm/jit/x64/lower.h"

// A counted loop qualifies if its body is a single block with no checks left, and its accesses all move up, or all
// down, by one element at a time. So does one that has such a statement written out several times. A VectorLoop ahead
// of it does the iterations in groups, and the loop itself does the rest, or all of them if its arrays overlap badly.
namespace siphon::jit {
namespace {

class Vectorizer {
 public:
  Vectorizer(Graph& graph, const Loop& loop, const CountedLoop& counted)
      : graph_(graph),
        loop_(loop),
        counted_(counted),
        ahead_(graph, loop),
        accesses_(graph, loop, counted),
        program_(*make<VectorProgram>()),
        translator_(graph, loop, counted, accesses_, program_) {
    for (const Block* block : loop.blocks) nodes_.insert(nodes_.end(), block->nodes.begin(), block->nodes.end());
  }

  bool run() {
    if (!findAccumulators() || !findWork() || !chooseLanes() || !translator_.translate(work_, accumulators_))
      return false;
    insertVectorLoop();
    return true;
  }

 private:
  /// The vector loop leaves out such a store, and leaves the last iteration to the loop itself.
  bool isOverwrittenByLast(const Node* node) const {
    return node->op == Op::kStoreField && !loop_.defines(node->input(0));
  }

  bool findAccumulators() {
    for (Node* phi : loop_.header->phis) {
      if (phi == counted_.counter) continue;
      std::optional<Op> reduction = findReduction(phi);
      if (!reduction) return false;
      accumulators_.push_back(phi);
      program_.totals.push_back({*reduction, phi->type});
    }
    return true;
  }

  /// Each lane may keep a total of its own if all that depends on the phi only adds to it, in one manner, and adds to
  /// no other total. A floating sum would round differently.
  std::optional<Op> findReduction(const Node* phi) {
    Vector<const Node*> partial{phi};
    auto isPartial = [&](const Node* value) { return std::ranges::count(partial, value) > 0; };
    std::optional<Op> manner;
    for (const Node* node : nodes_) {
      auto uses = std::ranges::count_if(node->inputs, isPartial);
      if (uses == 0 || isOverwrittenByLast(node)) continue;
      if (std::ranges::count(partialResults_, node) > 0) return std::nullopt;
      if (node->op == Op::kSelect) {
        if (uses != 2 || !isPartial(node->input(2)) || !isPartial(node->input(3))) return std::nullopt;
      } else {
        Op op = node->op == Op::kSub && isPartial(node->input(0)) ? Op::kAdd : node->op;
        bool combines = isIdempotent(op) || (!isFloating(node->type) && node->has(kCommutative) && op != Op::kMulHigh);
        if (uses != 1 || !combines || manner.value_or(op) != op) return std::nullopt;
        manner = op;
      }
      partial.push_back(node);
      partialResults_.push_back(node);
    }
    return isPartial(phi->input(1)) ? manner : std::nullopt;
  }

  /// Of a statement that is written out several times, only the first is needed.
  bool chooseStores(Vector<Node*>& stores) {
    for (Node* node : nodes_) {
      if (VectorAccesses::isAccess(node) && !node->has(kReads)) {
        stores.push_back(node);
      } else if (isOverwrittenByLast(node)) {
        leavesLast_ = true;
      } else if (!node->has(kPure | kEndsBlock) && !VectorAccesses::isAccess(node) && node->op != Op::kPoll) {
        return false;
      }
    }
    int64_t advance = stores.empty() ? 1 : accesses_.advanceOf(stores[0]);
    statements_ = std::abs(advance);
    if (statements_ == 1) return true;
    if (statements_ != std::ssize(stores) || !accumulators_.empty() ||
        !repeatOneStatement(loop_, stores, advance > 0 ? 1 : -1))
      return false;
    stores.resize(1);
    return true;
  }

  /// Walks back from the stores and the accumulators, so that what only computes an index is left out.
  bool findWork() {
    Vector<Node*> stores;
    if (!chooseStores(stores)) return false;
    for (Node* phi : accumulators_) translator_.need(phi->input(1));
    for (auto entry = nodes_.rbegin(); entry != nodes_.rend(); ++entry) {
      Node* node = *entry;
      if (!translator_.needs(node) && std::ranges::count(stores, node) == 0) continue;
      if (VectorAccesses::isAccess(node) && !accesses_.add(node)) return false;
      work_.insert(work_.begin(), node);
      for (Node* operand : translator_.operandsOf(node)) translator_.need(operand);
    }
    return !work_.empty() && std::abs(accesses_.advance()) == statements_ &&
           !translator_.needsAnyOfType([](Type type) { return type == Type::kRef; });
  }

  bool fitsLanes(int intSize) const {
    return std::ranges::all_of(work_, [&](const Node* node) {
      return VectorAccesses::isAccess(node) ? intSize == 4 || classfile::sizeInBytes(node->access) <= intSize
                                            : hasVectorForm(node, intSize, program_.usesMasks);
    });
  }

  /// A buffer may be a mapped file, and take any time to read.
  bool takesAsLongAsCopy() const {
    constexpr size_t kMaxSteps = 16;
    auto isSlow = [](const Node* node) { return node->op == Op::kDiv || node->op == Op::kSqrt; };
    return !accesses_.isEmpty() && !accesses_.anyIsRaw() && work_.size() <= kMaxSteps &&
           std::ranges::none_of(work_, isSlow);
  }

  bool chooseLanes() {
    program_.descends = accesses_.advance() < 0;
    program_.usesMasks = hasWideVectors() && accesses_.advance() == 1;
    program_.polls = !takesAsLongAsCopy() && loop_.anyNode([](const Node* node) { return node->op == Op::kPoll; });
    if (program_.polls && statements_ > 1) return false;
    if (!fitsLanes(4)) return false;
    if (accumulators_.empty() && !translator_.needs(counted_.counter) &&
        !translator_.needsAnyOfType([](Type type) { return type != Type::kInt; }))
      program_.intSize = fitsLanes(1) ? 1 : fitsLanes(2) ? 2 : 4;
    program_.lanes = (program_.usesMasks ? 64 : 32) / (translator_.needsAnyOfType(isWide) ? 8 : program_.intSize);
    return !accesses_.alwaysCollide(window());
  }

  /// The elements that may be loaded before an earlier one is stored. The body may do that for its own statements.
  int64_t window() const { return std::max<int64_t>(program_.lanes, statements_); }

  Node* resultFor(int input, Type type) {
    Node* result = ahead_.add(Op::kVectorResult, type, {});
    result->immediate = input;
    return result;
  }

  void insertVectorLoop() {
    int64_t tripsOfGroups = program_.usesMasks ? 1 : program_.lanes / std::gcd(program_.lanes, statements_);
    Node* count = ahead_.atLeastZero(ahead_.plus(counted_.countTrips(ahead_), leavesLast_ ? -1 : 0));
    count = ahead_.add(Op::kAnd, Type::kLong, {count, ahead_.constant(-tripsOfGroups)});
    Vector<Node*> addresses = accesses_.writeAddresses(count, window());
    Vector<Node*> inputs = translator_.writeInputs(ahead_, ahead_.times(count, statements_));
    for (Node* address : addresses) {
      program_.addresses.push_back(static_cast<int>(inputs.size()));
      inputs.push_back(address);
    }
    ahead_.place(graph_.newNode(Op::kVectorLoop, Type::kVoid, inputs))->subject = &program_;

    if (program_.polls) count = resultFor(0, Type::kLong);
    for (size_t i = 0; i < accumulators_.size(); i++) {
      const VectorProgram::Total& total = program_.totals[i];
      Node*& start = accumulators_[i]->inputs[0];
      Node* result = resultFor(total.input, total.type);
      start = isIdempotent(total.reduction) ? result : ahead_.add(total.reduction, total.type, {start, result});
    }
    counted_.counter->inputs[0] =
        ahead_.plus(counted_.start(), ahead_.times(ahead_.add(Op::kConvert, Type::kInt, {count}), counted_.step));
    for (Block* block : loop_.blocks) {
      block->frequency = ahead_.frequency() * std::max(1.F, static_cast<float>(tripsOfGroups) / 2);
    }
  }

  Graph& graph_;
  const Loop& loop_;
  const CountedLoop& counted_;
  Preheader ahead_;
  VectorAccesses accesses_;
  VectorProgram& program_;
  VectorTranslator translator_;
  /// Of the header, then of the body.
  Vector<Node*> nodes_;
  /// The phis of the program's totals.
  Vector<Node*> accumulators_;
  Vector<const Node*> partialResults_;
  /// Those of the nodes that are done in lanes.
  Vector<Node*> work_;
  /// The elements that one iteration does.
  int64_t statements_ = 1;
  bool leavesLast_ = false;
};

bool vectorize(Graph& graph, const Loop& loop) {
  constexpr size_t kMaxBodySize = 120;
  constexpr float kMinFrequency = 0.5F;
  if (loop.blocks.size() != 2 || loop.blocks[1]->nodes.size() > kMaxBodySize) return false;
  if (!std::ranges::all_of(loop.header->nodes, [](const Node* node) { return node->has(kPure | kEndsBlock); }))
    return false;
  if (loop.header->frequency < std::max(kMinFrequency, kMinTripsForVectors * loop.preheader()->frequency)) return false;
  std::optional<CountedLoop> counted = findCountedLoop(loop);
  return counted && counted->tester() == loop.header && Vectorizer(graph, loop, *counted).run();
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
