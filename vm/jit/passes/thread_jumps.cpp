#include <algorithm>

#include "vm/jit/ir/facts.h"
#include "vm/jit/passes/duplicator.h"
#include "vm/jit/passes/passes.h"

// Inlining leaves many merges that are followed by a test whose outcome the way in has settled: of a result that was a
// constant on that way, or of a class or flag that was tested before. Those ways get a copy of the merge, with no test.
namespace siphon::jit {
namespace {

constexpr size_t kMaxNodes = 12;
constexpr float kMinFrequency = 0.1F;

/// Its arms may yet become selects, which a loop needs if it is to use vectors.
bool endsSmallDiamond(const Block* merge) {
  constexpr size_t kMaxNodesInArm = 4;
  const auto& arms = merge->predecessors;
  return arms.size() == 2 && arms[0]->predecessors == arms[1]->predecessors &&
         std::max(arms[0]->nodes.size(), arms[1]->nodes.size()) <= kMaxNodesInArm;
}

bool isCandidate(const Block* block) {
  if (block->predecessors.size() < 2 || block->isLoopHeader || block->nodes.size() > kMaxNodes) return false;
  const Node* end = block->terminator();
  if (block->frequency < kMinFrequency || (end->op != Op::kBranch && end->op != Op::kSwitch)) return false;
  if (end->op == Op::kBranch && end->cond > Cond::kNotEqual && !isTypeTest(end->cond) && endsSmallDiamond(block))
    return false;
  auto isComputedHere = [=](const Node* value) { return value->block == block && value->op != Op::kPhi; };
  auto isCostly = [](const Node* node) { return node->has(kSafepoint | kCalls); };
  return std::none_of(end->inputs.begin(), end->inputs.end(), isComputedHere) &&
         std::none_of(block->nodes.begin(), block->nodes.end(), isCostly);
}

void learnFacts(const Graph& graph, Facts& facts) {
  for (Block* block : graph.blocks) {
    for (const Node* node : block->nodes) {
      if (node->op == Op::kGuard) facts.assume(node->condition(), block);
      if (node->op != Op::kBranch) continue;
      facts.assume(node->condition(), block->successors[0]);
      facts.assume(node->condition().negated(), block->successors[1]);
    }
  }
}

/// For a way into a merge: the index of the successor that follows, or one of these.
using Outcome = int;
constexpr Outcome kOpen = -1;
/// The way has just turned a condition into the tested value, so its copy can test the condition itself.
constexpr Outcome kOwnTest = -2;

Outcome outcomeFor(const Block* merge, size_t index, const Facts& facts) {
  const Node* end = merge->terminator();
  auto incoming = [=](Node* value) { return value->block == merge ? value->input(index) : value; };
  Node* tested = incoming(end->input(0));
  if (end->op == Op::kSwitch) {
    if (!tested->isConstant()) return kOpen;
    return static_cast<Outcome>(end->subjectAs<SwitchTable>().successorFor(static_cast<int32_t>(tested->immediate)));
  }
  const Block* from = merge->predecessors[index];
  Condition condition{end->cond, tested, incoming(end->input(1))};
  if (std::optional<bool> holds = facts.evaluate(condition, from)) return *holds ? 0 : 1;
  bool isFolded = tested->op == Op::kSelect && tested->block == from && condition.left != tested;
  return isFolded && from->frequency >= kMinFrequency ? kOwnTest : kOpen;
}

using Outcomes = Vector<Outcome>;

/// The ways in that have the same successor share a copy. The merge itself keeps those that are left.
void split(Graph& graph, Block* merge, Outcomes& outcomes, Duplicator& duplicator) {
  constexpr float kLeastShare = 0.01F;
  auto isDone = [&] {
    return outcomes.size() == 1 ||
           (outcomes[0] != kOwnTest && std::ranges::count(outcomes, outcomes[0]) == std::ssize(outcomes));
  };
  while (!isDone()) {
    Outcome outcome = std::ranges::max(outcomes) >= 0 ? std::ranges::max(outcomes) : kOwnTest;
    Block* copy = duplicator.copy(std::span(&merge, 1))[0];
    float frequency = 0;
    for (size_t i = outcomes.size(); i-- > 0;) {
      if (outcomes[i] != outcome) continue;
      Block* predecessor = merge->predecessors[i];
      predecessor->successors.clear();
      Duplicator::connect(predecessor, copy, merge, i);
      merge->removePredecessor(predecessor);
      outcomes.erase(outcomes.begin() + static_cast<ptrdiff_t>(i));
      frequency += predecessor->frequency;
      if (outcome == kOwnTest) break;
    }
    if (outcome == kOwnTest) {
      float share = std::min(frequency / merge->frequency, 1 - kLeastShare);
      Duplicator::scaleFrequencies(std::span(&copy, 1), share);
      Duplicator::scaleFrequencies(std::span(&merge, 1), 1 - share);
      continue;
    }
    copy->frequency = frequency;
    graph.decide(copy, outcome);
    merge->frequency = std::max(merge->frequency - frequency, kLeastShare * merge->frequency);
    Block* edge = merge->successors[outcome];
    edge->frequency = std::max(edge->frequency - frequency, kLeastShare * edge->frequency);
  }
  if (outcomes[0] >= 0) graph.decide(merge, outcomes[0]);
}

}  // namespace

bool threadJumps(Graph& graph) {
  Vector<std::pair<Block*, Outcomes>> merges;
  for (Block* block : graph.blocks) {
    if (isCandidate(block)) merges.emplace_back(block, Outcomes());
  }
  if (merges.empty()) return false;
  Facts facts(graph);
  learnFacts(graph, facts);
  for (auto& [merge, outcomes] : merges) {
    for (size_t i = 0; i < merge->predecessors.size(); i++) outcomes.push_back(outcomeFor(merge, i, facts));
  }
  Duplicator duplicator(graph);
  for (auto& [merge, outcomes] : merges) split(graph, merge, outcomes, duplicator);
  return duplicator.finish();
}

}  // namespace siphon::jit
