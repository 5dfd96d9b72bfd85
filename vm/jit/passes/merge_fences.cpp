#include "vm/jit/passes/passes.h"

// Stores stay in order by themselves, so a fence only has to keep them ahead of later loads. If another fence or an
// atomic update comes before any load, that one does it.
namespace siphon::jit {

bool mergeFences(Graph& graph) {
  bool changed = false;
  for (const Block* block : graph.blocks) {
    Node* open = nullptr;
    for (Node* node : block->nodes) {
      bool isFence = node->op == Op::kFence && node->immediate != 0;
      bool isAtomic = node->op == Op::kCompareAndSwap || node->op == Op::kAtomicAdd || node->op == Op::kAtomicSwap;
      if (open != nullptr && (isFence || isAtomic)) {
        open->immediate = 0;
        changed = true;
      }
      if (isFence) {
        open = node;
      } else if (isAtomic || node->has(kReads | kCalls) || node->state != nullptr) {
        open = nullptr;
      }
    }
  }
  return changed;
}

}  // namespace siphon::jit
