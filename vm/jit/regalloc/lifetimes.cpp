#include "vm/jit/regalloc/lifetimes.h"

#include <algorithm>

namespace siphon::jit {
namespace {

/// Ranges are found last first.
void prependRange(Lifetime& lifetime, int from, int to) {
  if (!lifetime.ranges.empty() && lifetime.ranges.back().from <= to) {
    lifetime.ranges.back().from = std::min(lifetime.ranges.back().from, from);
  } else {
    lifetime.ranges.push_back({from, to});
  }
}

void define(Lifetime& lifetime, int position) {
  prependRange(lifetime, position, gapOf(position) + kPositionsPerNode);
  lifetime.ranges.back().from = position;
}

/// Its result is written before the slow path reads its inputs and state.
bool definesEarly(const Node* node) { return node->has(kSafepoint) && !node->has(kCalls); }

}  // namespace

int Lifetime::nextUse(int position) const {
  auto found = std::lower_bound(uses.begin(), uses.end(), position);
  return found != uses.end() ? *found : kNever;
}

int Lifetime::lastUse(int position) const {
  auto found = std::lower_bound(uses.begin(), uses.end(), position);
  return found != uses.begin() ? found[-1] : -1;
}

Interval* Lifetime::intervalAt(int position) const {
  return *std::partition_point(intervals.begin(), intervals.end() - 1,
                               [=](const Interval* interval) { return interval->to <= position; });
}

Lifetimes::Lifetimes(Graph& graph)
    : graph_(graph),
      positionOfNode_(graph.nodeCount()),
      indexOfNode_(graph.nodeCount()),
      extentOfBlock_(graph.blockCount()) {
  number();
  findLiveValues();
  std::for_each(graph.blocks.rbegin(), graph.blocks.rend(), [this](Block* block) { buildRanges(block); });
  for (Lifetime& lifetime : all) {
    std::reverse(lifetime.ranges.begin(), lifetime.ranges.end());
    std::reverse(lifetime.uses.begin(), lifetime.uses.end());
    lifetime.intervals.push_back(
        make<Interval>(&lifetime, lifetime.ranges.front().from, lifetime.ranges.back().to, Location()));
  }
}

void Lifetimes::number() {
  Vector<Node*> values;
  values.reserve(graph_.nodeCount());
  auto place = [&](Node* node) {
    positionOfNode_[node->id] = endPosition();
    if (node->type == Type::kVoid) return;
    indexOfNode_[node->id] = values.size();
    values.push_back(node);
  };
  for (Block* block : graph_.blocks) {
    int from = endPosition();
    std::for_each(block->phis.begin(), block->phis.end(), place);
    blockAtGap_.push_back(block);
    for (Node* node : block->nodes) {
      place(node);
      blockAtGap_.push_back(block);
    }
    extentOfBlock_[block->id] = {from, endPosition()};
  }
  all.reserve(values.size());
  for (Node* value : values) all.push_back({value});
}

BitSet Lifetimes::liveOutOf(const Block* block) const {
  BitSet live(all.size());
  for (const Block* successor : block->successors) {
    live.addAll(liveIn_[successor->id]);
    size_t index = successor->phis.empty() ? 0 : successor->indexOfPredecessor(block);
    for (const Node* phi : successor->phis) {
      if (!phi->input(index)->has(kFloating)) live.add(indexOfNode_[phi->input(index)->id]);
    }
  }
  return live;
}

/// A value is live into each block on a path back from a use to its definition.
void Lifetimes::findLiveValues() {
  liveIn_.resize(graph_.blockCount());
  for (const Block* block : graph_.blocks) liveIn_[block->id] = BitSet(all.size());
  Vector<const Block*> work;
  auto useIn = [&](const Block* user, const Node* value) {
    uint32_t index = indexOfNode_[value->id];
    auto reach = [&](const Block* block) {
      if (block == value->block || liveIn_[block->id].has(index)) return;
      liveIn_[block->id].add(index);
      work.push_back(block);
    };
    if (!value->has(kFloating)) reach(user);
    while (!work.empty()) {
      const Block* block = work.back();
      work.pop_back();
      std::for_each(block->predecessors.begin(), block->predecessors.end(), reach);
    }
  };
  for (Block* block : graph_.blocks) {
    for (const Node* phi : block->phis) {
      for (size_t i = 0; i < phi->inputs.size(); i++) useIn(block->predecessors[i], phi->input(i));
    }
    uint32_t visit = graph_.newVisit();
    for (Node* node : block->nodes) {
      for (const Node* input : node->inputs) useIn(block, input);
      node->forEachStateValue([&](const Node* value) { useIn(block, value); }, visit);
    }
  }
}

void Lifetimes::buildRanges(Block* block) {
  Range extent = extentOf(block);
  liveOutOf(block).forEach([&](size_t index) { prependRange(all[index], extent.from, extent.to); });
  uint32_t visit = graph_.newVisit();
  for (auto entry = block->nodes.rbegin(); entry != block->nodes.rend(); ++entry) {
    Node* node = *entry;
    int position = positionOf(node);
    if (node->type != Type::kVoid) {
      int definition = position + (definesEarly(node) ? kAtInputs : kAtResult);
      define(of(node), definition);
      of(node).uses.push_back(definition);
      if (node->has(kCalls))
        of(node).hint = node->type == Type::kDouble ? Location::ofFloatRegister(0) : kResultRegister;
    }
    auto keepThroughCall = [&](const Node* value) {
      if (!value->has(kFloating)) prependRange(of(value), extent.from, position + kAtCall + 1);
    };
    node->forEachStateValue(keepThroughCall, visit);

    bool passesArguments = node->op == Op::kCall || node->op == Op::kCallVirtual;
    int slot = 0;
    for (const Node* input : node->inputs) {
      if (!input->has(kFloating)) {
        Lifetime& lifetime = of(input);
        prependRange(lifetime, extent.from, position + kAtInputs + 1);
        if (!node->has(kCalls) && node->op != Op::kReturn) lifetime.uses.push_back(position + kAtInputs);
        if (passesArguments && slot < kArgumentRegisterCount) lifetime.hint = Location::ofArgument(slot);
        if (node->op == Op::kReturn) lifetime.hint = kResultRegister;
      }
      slot += isWide(input->type) ? 2 : 1;
    }
  }
  for (Node* phi : block->phis) {
    define(of(phi), extent.from);
    if (phi->op == Op::kParameter) of(phi).hint = Location::ofArgument(static_cast<int>(phi->immediate));
    for (const Node* input : phi->inputs) {
      if (!input->has(kFloating) && input != phi && of(input).feedsPhi == nullptr) of(input).feedsPhi = &of(phi);
    }
  }
}

}  // namespace siphon::jit
