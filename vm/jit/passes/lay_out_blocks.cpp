#include <algorithm>
#include <tuple>

#include "vm/jit/passes/passes.h"

namespace siphon::jit {
namespace {

/// Of the runs of its loop's header, or of the method.
constexpr float kColdShare = 0.015F;

/// Of the runs of a branch. The other way then falls through, and keeps its values in registers past the calls of this
/// one.
constexpr float kRareShare = 0.15F;

bool isRareWay(const Block* block) {
  if (block->predecessors.size() != 1) return false;
  const Block* from = block->predecessors[0];
  return from->terminator()->op == Op::kBranch && from->loop == block->loop &&
         block->frequency < kRareShare * from->frequency;
}

BitSet findColdBlocks(const Graph& graph) {
  BitSet cold(graph.blockCount());
  for (const Block* block : graph.blocks) {
    if (block == graph.entry()) continue;
    const Loop* loop = block->isLoopHeader ? block->loop->parent : block->loop;
    float usual = loop != nullptr ? loop->header->frequency : 1;
    auto isCold = [&](const Block* other) { return cold.has(other->id); };
    auto forwardEnd = block->isLoopHeader ? block->predecessors.begin() + 1 : block->predecessors.end();
    // What leads to a loop is as warm as the loop, however rarely that is entered.
    auto leadsToWarmLoop = [&] {
      return std::any_of(graph.loops.begin(), graph.loops.end(), [&](const Loop* inner) {
        return inner->header->frequency >= kColdShare * usual && block->dominates(inner->header);
      });
    };
    if (std::all_of(block->predecessors.begin(), forwardEnd, isCold) || block->terminator()->op == Op::kTrap ||
        ((block->frequency < kColdShare * usual || isRareWay(block)) && !leadsToWarmLoop())) {
      cold.add(block->id);
    }
  }
  return cold;
}

}  // namespace

bool layOutBlocks(Graph& graph) {
  BitSet cold = findColdBlocks(graph);
  Vector<uint32_t> waitingFor(graph.blockCount());
  for (const Block* block : graph.blocks) {
    auto isWarm = [&](const Block* other) { return !cold.has(other->id); };
    waitingFor[block->id] =
        block->isLoopHeader ? 1 : std::count_if(block->predecessors.begin(), block->predecessors.end(), isWarm);
  }

  Vector<Block*> order;
  order.reserve(graph.blocks.size());
  Vector<Block*> ready{graph.entry()};
  auto depthOf = [](const Block* block) { return block->loop != nullptr ? block->loop->depth : 0; };
  while (!ready.empty()) {
    // The deepest block finishes the current loop; among equals, the latest follows its predecessor.
    auto next =
        std::max_element(ready.rbegin(), ready.rend(), [&](Block* a, Block* b) { return depthOf(a) < depthOf(b); });
    Block* block = order.emplace_back(*next);
    ready.erase(std::next(next).base());
    size_t first = ready.size();
    for (Block* successor : block->successors) {
      if (!cold.has(successor->id) && waitingFor[successor->id] > 0 && --waitingFor[successor->id] == 0)
        ready.push_back(successor);
    }
    std::sort(ready.begin() + first, ready.end(),
              [](Block* a, Block* b) { return std::tie(a->frequency, a->id) < std::tie(b->frequency, b->id); });
  }
  std::copy_if(graph.blocks.begin(), graph.blocks.end(), std::back_inserter(order),
               [&](Block* block) { return cold.has(block->id); });
  SIPHON_CHECK(order.size() == graph.blocks.size());
  graph.blocks = std::move(order);
  return true;
}

}  // namespace siphon::jit
