#include "vm/jit/passes/passes.h"

// Once its accesses have their displacements, an unrolled loop computes `i + 1`, `i + 2` and so on only for the frame
// states of its checks. Deoptimisation can do that.
namespace siphon::jit {

bool deferOffsets(Graph& graph) {
  BitSet isInput(graph.nodeCount());
  for (const Block* block : graph.blocks) {
    for (const auto& nodes : {std::span(block->phis), std::span(block->nodes)}) {
      for (const Node* node : nodes) {
        for (const Node* input : node->inputs) isInput.add(input->id);
      }
    }
  }
  size_t deferred = 0;
  for (Block* block : graph.blocks) {
    deferred += std::erase_if(block->nodes, [&](Node* node) {
      if (node->op != Op::kAdd || isFloating(node->type) || isInput.has(node->id)) return false;
      if (!node->input(1)->isConstant() || node->input(1)->isAddress() || node->input(0)->isConstant()) return false;
      if (!fitsInt32(node->input(1)->immediate)) return false;
      node->op = Op::kOffset;
      node->block = nullptr;
      return true;
    });
  }
  if (deferred > 0) removeDeadCode(graph);  // For the counts of uses.
  return deferred > 0;
}

}  // namespace siphon::jit
