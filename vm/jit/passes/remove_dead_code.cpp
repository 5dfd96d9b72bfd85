#include "vm/jit/passes/passes.h"

namespace siphon::jit {

bool removeDeadCode(Graph& graph) {
  Vector<Node*> work;
  work.reserve(graph.nodeCount());
  for (Block* block : graph.blocks) {
    for (Node* phi : block->phis) phi->useCount = 0;
    for (Node* node : block->nodes) {
      node->useCount = 0;
      if (!node->isDroppable()) work.push_back(node);
    }
  }
  auto use = [&](Node* value) {
    if (value->useCount++ == 0 && value->isDroppable()) work.push_back(value);
  };
  for (uint32_t visit = graph.newVisit(); !work.empty();) {
    Node* node = work.back();
    work.pop_back();
    for (Node* input : node->inputs) use(input);
    node->forEachStateValue(use, visit);
  }
  size_t dropped = 0;
  auto isDead = [](const Node* node) { return node->useCount == 0 && node->isDroppable(); };
  for (Block* block : graph.blocks) dropped += std::erase_if(block->phis, isDead) + std::erase_if(block->nodes, isDead);
  return dropped > 0;
}

}  // namespace siphon::jit
