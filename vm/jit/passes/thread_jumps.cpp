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

/// The index of the successor that follows if the merge is entered from its predecessor at `index`.
std::optional<size_t> outcomeFor(const Block* merge, size_t index, const Facts& facts) {
  const Node* end = merge->terminator();
  auto incoming = [=](Node* value) { return value->block == merge ? value->input(index) : value; };
  if (end->op == Op::kSwitch) {
    const Node* key = incoming(end->input(0));
    if (!key->isConstant()) return std::nullopt;
    return end->subjectAs<SwitchTable>().successorFor(static_cast<int32_t>(key->immediate));
  }
  Condition condition{end->cond, incoming(end->input(0)), incoming(end->input(1))};
  std::optional<bool> holds = facts.evaluate(condition, merge->predecessors[index]);
  if (!holds) return std::nullopt;
  return *holds ? 0 : 1;
}

using Outcomes = Vector<std::optional<size_t>>;

/// The ways in that have the same outcome share a copy. The merge itself keeps those that are left.
void split(Graph& graph, Block* merge, Outcomes& outcomes, Duplicator& duplicator) {
  while (std::count(outcomes.begin(), outcomes.end(), outcomes[0]) != std::ssize(outcomes)) {
    auto settled = std::find_if(outcomes.begin(), outcomes.end(), [](auto outcome) { return outcome.has_value(); });
    size_t outcome = settled->value_or(0);
    Block* copy = duplicator.copy(std::span(&merge, 1))[0];
    copy->frequency = 0;
    for (size_t i = outcomes.size(); i-- > 0;) {
      if (outcomes[i] != outcome) continue;
      Block* predecessor = merge->predecessors[i];
      predecessor->successors.clear();
      Duplicator::connect(predecessor, copy, merge, i);
      merge->removePredecessor(predecessor);
      outcomes.erase(outcomes.begin() + static_cast<ptrdiff_t>(i));
      copy->frequency += predecessor->frequency;
    }
    graph.decide(copy, outcome);
    constexpr float kLeastShare = 0.01F;
    merge->frequency = std::max(merge->frequency - copy->frequency, kLeastShare * merge->frequency);
    Block* edge = merge->successors[outcome];
    edge->frequency = std::max(edge->frequency - copy->frequency, kLeastShare * edge->frequency);
  }
  if (std::optional<size_t> last = outcomes[0]) graph.decide(merge, *last);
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
