#include "vm/jit/passes/duplicator.h"

#include <algorithm>

#include "vm/jit/passes/passes.h"

namespace siphon::jit {

Duplicator::Duplicator(Graph& graph) : graph_(graph) {}

/// Numbers the region's values, and makes room for more edges where it leaves.
void Duplicator::claim(Blocks region) {
  versionOfBlock_.resize(graph_.blockCount());
  if (indexOfValue_.empty()) indexOfValue_.assign(graph_.nodeCount(), kNoVersions);
  auto* original = make<Version>(region[0]);
  for (const Block* block : region) versionOfBlock_[block->id] = original;
  uint32_t count = 0;
  for (Block* block : region) {
    for (const Vector<Node*>* list : {&block->phis, &block->nodes}) {
      for (const Node* node : *list) {
        if (node->type != Type::kVoid) indexOfValue_[node->id] = count++;
      }
    }
    for (size_t i = 0; i < block->successors.size(); i++) {
      Block* exit = block->successors[i];
      if (versionOf(exit) == original) continue;
      Block* edge = divert(block, i, exit->frequency);
      edge->successors.push_back(exit);
      exit->predecessors[0] = edge;
    }
  }
}

Node* Duplicator::copyNode(const Node* node, Block* block, Version& version) {
  Node* copy = graph_.newNode(node->op, node->type);
  uint32_t id = copy->id;
  *copy = *node;
  copy->id = id;
  copy->block = block;
  copy->inputs = copyNodes(node->inputs);
  if (node->type != Type::kVoid) version.values.push_back(copy);
  return copy;
}

Duplicator::Blocks Duplicator::copy(Blocks region) {
  if (versionOf(region[0]) == nullptr) claim(region);
  auto* version = make<Version>(region[0]);
  Vector<Block*>& copies = *make<Vector<Block*>>();
  for (const Block* block : region) {
    Block* copy = copies.emplace_back(graph_.newBlock(block->frequency));
    for (const Node* phi : block->phis) copy->phis.push_back(copyNode(phi, copy, *version));
    for (const Node* node : block->nodes) copy->nodes.push_back(copyNode(node, copy, *version));
  }
  versionOfBlock_.resize(graph_.blockCount());
  for (Node* phi : copies[0]->phis) phi->inputs = {};

  auto indexOf = [=](const Block* block) { return std::find(region.begin(), region.end(), block) - region.begin(); };
  for (size_t i = 0; i < region.size(); i++) {
    Block* copy = copies[i];
    versionOfBlock_[copy->id] = version;
    for (const Block* predecessor : region[i]->predecessors) {
      if (i > 0) copy->predecessors.push_back(copies[indexOf(predecessor)]);
    }
    for (Block* successor : region[i]->successors) {
      if (successor == region[0]) continue;
      bool leaves = versionOf(successor) != versionOf(region[0]);
      copy->successors.push_back(leaves ? nullptr : copies[indexOf(successor)]);
      if (!leaves) continue;
      Graph::addEdge(divert(copy, copy->successors.size() - 1, successor->frequency), successor->successors[0]);
    }
  }
  return copies;
}

void Duplicator::connect(Block* from, Block* to, const Block* original, size_t index) {
  Graph::addEdge(from, to);
  for (size_t i = 0; i < to->phis.size(); i++) to->phis[i]->appendInput(original->phis[i]->input(index));
}

void Duplicator::connectLatches(const Loop& loop, Blocks copy, Block* to) {
  const Block* header = loop.header;
  for (size_t i = 1; i < header->predecessors.size(); i++)
    connect(copy[loop.indexOf(header->predecessors[i])], to, header, i);
}

void Duplicator::handOver(Block* from, Block* header) {
  for (Block* successor : from->successors) successor->removePredecessor(from);
  from->successors = {header};
  header->predecessors[0] = from;
  for (Node* phi : header->phis) phi->inputs[0] = phi;
}

void Duplicator::scaleFrequencies(Blocks blocks, float factor) {
  for (Block* block : blocks) {
    block->frequency *= factor;
    for (Block* successor : block->successors) {
      if (std::ranges::count(blocks, successor) == 0) successor->frequency *= factor;
    }
  }
}

Block* Duplicator::divert(Block* from, size_t index, float frequency) {
  Block* block = graph_.newBlock(frequency);
  block->nodes.push_back(graph_.newNode(Op::kJump, Type::kVoid));
  block->terminator()->block = block;
  block->predecessors.push_back(from);
  from->successors[index] = block;
  return block;
}

/// Walks up from the block. Dominators are still those of the graph before the copies. One that has no versions still
/// dominates, and no way from it leads through the value's region without passing it again.
Node* Duplicator::valueIn(Block* block, Node* value) {
  if (!hasVersions(value)) return value;
  const Block* region = versionOf(value->block)->region;
  Node* result = nullptr;
  Block* at = block;
  while (result == nullptr) {
    const Version* version = versionOf(at);
    if (version != nullptr && version->region == region) {
      return version->values.empty() ? value : version->values[indexOfValue_[value->id]];
    }
    auto& found = found_[at->id];
    auto known = std::find_if(found.begin(), found.end(), [=](auto entry) { return entry.first == value; });
    Block* dominator = version != nullptr ? version->region->dominator : at->dominator;
    if (known != found.end()) {
      result = known->second;
    } else if (dominator != nullptr && versionOf(dominator) == nullptr) {
      at = dominator;
    } else if (at->predecessors.size() == 1) {
      at = at->predecessors[0];
    } else {
      result =
          newPhis_.emplace_back(graph_.newNode(Op::kPhi, value->type, Vector<Node*>(at->predecessors.size(), value)));
      result->block = at;
      result->refType = value->refType;
      result->range = value->range;
      found.emplace_back(value, result);
    }
  }
  if (at != block) found_[block->id].emplace_back(value, result);
  return result;
}

/// States are shared, so one that changes is copied.
State* Duplicator::stateIn(Block* block, State* state) {
  if (state == nullptr || state->visit == unaffected_) return state;
  for (auto [original, replacement] : states_) {
    if (original == state) return replacement;
  }
  State* caller = stateIn(block, state->caller);
  if ((caller == nullptr || caller->visit == unaffected_) &&
      std::none_of(state->values.begin(), state->values.end(), [this](Node* value) { return hasVersions(value); })) {
    state->visit = unaffected_;
    return state;
  }
  auto* copy = make<State>(*state);
  copy->caller = caller;
  copy->values = copyNodes(state->values);
  for (Node*& value : copy->values) value = valueIn(block, value);
  states_.emplace_back(state, copy);
  return copy;
}

VirtualState* Duplicator::virtualsIn(Block* block, VirtualState* virtuals) {
  if (virtuals == nullptr) return nullptr;
  auto* copy = make<VirtualState>(virtuals->object, copyNodes(virtuals->values), virtualsIn(block, virtuals->next));
  for (Node*& value : copy->values) value = valueIn(block, value);
  return copy;
}

bool Duplicator::finish() {
  if (versionOfBlock_.empty()) return false;
  found_.resize(graph_.blockCount());
  unaffected_ = graph_.newVisit();
  auto repairPhi = [this](Node* phi) {
    for (size_t i = 0; i < phi->inputs.size(); i++)
      phi->inputs[i] = valueIn(phi->block->predecessors[i], phi->input(i));
  };
  for (Block* block : graph_.blocks) {
    states_.clear();
    std::for_each(block->phis.begin(), block->phis.end(), repairPhi);
    for (Node* node : block->nodes) {
      for (Node*& input : node->inputs) input = valueIn(block, input);
      node->state = stateIn(block, node->state);
      node->virtuals = virtualsIn(block, node->virtuals);
    }
  }
  while (!newPhis_.empty()) {
    Node* phi = newPhis_.back();
    newPhis_.pop_back();
    repairPhi(phi);
    phi->block->phis.push_back(phi);
  }
  graph_.analyze();
  return simplify(graph_);
}

}  // namespace siphon::jit
