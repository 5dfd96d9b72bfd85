#include <algorithm>

#include "vm/jit/passes/passes.h"
#include "vm/object/class.h"

// A store to a field is dropped if its block stores there again before anything could tell. Unrolled loops that advance
// a position or keep a sum in a field have many of these.
namespace siphon::jit {
namespace {

constexpr size_t kMaxTracked = 16;

/// The interpreter, a callee or another thread that is told by this node may see any field.
bool showsAllFields(const Node* node) {
  if (node->op == Op::kLoadRaw) return !node->accessesRawBytes();
  bool publishes = node->has(kWrites) && node->inputs.back()->type == Type::kRef;
  return publishes || node->state != nullptr || node->has(kCalls) || node->op == Op::kUnlock ||
         node->writes() == ~uint64_t{0};
}

}  // namespace

bool removeDeadStores(Graph& graph) {
  bool changed = false;
  Vector<const Node*> laterStores;
  for (Block* block : graph.blocks) {
    laterStores.clear();
    for (auto entry = block->nodes.rbegin(); entry != block->nodes.rend(); ++entry) {
      const Node* node = *entry;
      auto isOfSameField = [=](const Node* later) { return later->subject == node->subject; };
      auto overwrites = [=](const Node* later) { return isOfSameField(later) && later->input(0) == node->input(0); };
      if (node->op == Op::kStoreField && std::ranges::any_of(laterStores, overwrites)) {
        *entry = nullptr;
        continue;
      }
      if (showsAllFields(node)) laterStores.clear();
      if (node->op == Op::kLoadField) std::erase_if(laterStores, isOfSameField);
      if (node->op == Op::kStoreField && laterStores.size() < kMaxTracked) laterStores.push_back(node);
    }
    changed |= std::erase(block->nodes, nullptr) > 0;
  }
  return changed;
}

}  // namespace siphon::jit
