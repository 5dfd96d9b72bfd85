#include <algorithm>

#include "vm/jit/passes/passes.h"

// What lies between an unlock and the next lock of the same object may as well run with the lock held, if it cannot
// wait for another thread, and no frame state there says that the lock is free.
namespace siphon::jit {

bool coarsenLocks(Graph& graph) {
  bool changed = false;
  for (Block* block : graph.blocks) {
    Node** unlock = nullptr;
    for (Node*& node : block->nodes) {
      if (node->op == Op::kLock && unlock != nullptr && (*unlock)->input(0) == node->input(0)) {
        node = *std::exchange(unlock, nullptr) = nullptr;
        changed = true;
      } else if (node->op == Op::kUnlock) {
        unlock = &node;
      } else if (node->state != nullptr || node->has(kCalls | kWritesAll) || node->isVolatile) {
        unlock = nullptr;
      }
    }
    if (changed) std::erase(block->nodes, nullptr);
  }
  return changed && simplify(graph);
}

}  // namespace siphon::jit
