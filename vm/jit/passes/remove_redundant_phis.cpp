#include "vm/jit/passes/passes.h"

namespace siphon::jit {
namespace {

Node* onlyOtherInput(Node* phi) {
  Node* only = nullptr;
  for (Node* input : phi->inputs) {
    input = resolve(input);
    if (input == phi || input == only) continue;
    if (only != nullptr) return nullptr;
    only = input;
  }
  return only;
}

}  // namespace

bool removeRedundantPhis(Graph& graph) {
  bool changed = false;
  for (bool again = true; again; changed |= again) {
    again = false;
    for (Block* block : graph.blocks) {
      for (Node* phi : block->phis) {
        if (phi->replacement != nullptr) continue;
        phi->replacement = onlyOtherInput(phi);
        again |= phi->replacement != nullptr;
      }
    }
  }
  if (changed) graph.applyReplacements();
  return changed;
}

}  // namespace siphon::jit
