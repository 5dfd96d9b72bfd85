#include "vm/jit/passes/passes.h"
#include "vm/jit/runtime_calls.h"

// A new object is young until the next safepoint, unless the runtime had to put it in the old generation, and then it
// has marked the cards of a small one.
namespace siphon::jit {
namespace {

bool allocatesSmallObject(const Node* node) {
  if (node->op == Op::kNewInstance) {
    return node->input(0)->isConstant() && node->input(0)->asClass().instanceSize <= kSmallObjectSize;
  }
  return node->op == Op::kNewArray && node->input(1)->range.low >= 0 &&
         Array::sizeFor(node->input(1)->range.high, 2) <= kSmallObjectSize;
}

}  // namespace

bool removeBarriers(Graph& graph) {
  bool changed = false;
  Vector<Node*> newestAtEnd(graph.blockCount());
  for (Block* block : graph.blocks) {
    Node* newest = block->predecessors.empty() ? nullptr : newestAtEnd[block->predecessors[0]->id];
    for (const Block* predecessor : block->predecessors) {
      if (newestAtEnd[predecessor->id] != newest) newest = nullptr;
    }
    for (Node* node : block->nodes) {
      if (node->has(kSafepoint)) newest = allocatesSmallObject(node) ? node : nullptr;
      if (node->has(kWrites) && node->input(0) == newest) changed = node->skipsBarrier = true;
    }
    newestAtEnd[block->id] = newest;
  }
  return changed;
}

}  // namespace siphon::jit
