#include <algorithm>
#include <ranges>
#include <utility>

#include "vm/jit/passes/passes.h"

// A value that only a colder block needs is computed there, such as the index at which an unrolled search ends.
namespace siphon::jit {
namespace {

constexpr float kMaxShare = 0.6F;

Block* commonDominator(Block* first, const Block* second) {
  while (!first->dominates(second)) first = first->dominator;
  return first;
}

bool maySink(const Node* node) {
  // What reads a class must stay near the object that keeps it loaded.
  if (!node->has(kPure) || node->has(kNeedsChecks | kTests)) return false;
  // It must keep no more registers busy than it frees.
  return std::ranges::count_if(node->inputs, [](const Node* input) { return !input->isConstant(); }) <= 1;
}

}  // namespace

bool sinkValues(Graph& graph) {
  // By value: the latest block that comes before all its uses.
  Vector<Block*> needed(graph.nodeCount());
  auto use = [&](const Node* value, Block* user) {
    Block*& block = needed[value->id];
    if (!value->has(kFloating)) block = block != nullptr ? commonDominator(block, user) : user;
  };
  for (const Block* block : graph.blocks) {
    for (const Node* phi : block->phis) {
      for (size_t i = 0; i < phi->inputs.size(); i++) use(phi->input(i), block->predecessors[i]);
    }
  }

  bool changed = false;
  for (Block* block : std::views::reverse(graph.blocks)) {
    const uint32_t visit = graph.newVisit();
    for (Node*& entry : std::views::reverse(block->nodes)) {
      Node* node = entry;
      Block* target = needed[node->id];
      if (target != nullptr && target->frequency < kMaxShare * block->frequency && maySink(node)) {
        node->block = target;
        const bool isLanding = target->nodes.front()->op == Op::kTakeException;
        target->nodes.insert(target->nodes.begin() + (isLanding ? 1 : 0), std::exchange(entry, nullptr));
      }
      for (const Node* input : node->inputs) use(input, node->block);
      node->forEachStateValue([&](const Node* value) { use(value, block); }, visit);
    }
    changed |= std::erase(block->nodes, nullptr) > 0;
  }
  return changed;
}

}  // namespace siphon::jit
