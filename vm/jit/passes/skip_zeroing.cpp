#include <algorithm>

#include "vm/jit/passes/passes.h"
#include "vm/jit/routines/arrays.h"

// A large array comes from the runtime, which need not zero what a copy is about to fill. Nothing may see the array in
// between, so it is allocated just before the copy, and a copy that refuses zeroes it after all.
namespace siphon::jit {
namespace {

/// A shorter one nearly always comes from the thread's buffer.
constexpr int32_t kMinLength = 128;

bool fillsNewArray(const Node* copy) {
  if (copy->op != Op::kCallLeaf || copy->inputs.size() != 5) return false;
  const Node* array = copy->input(2);
  return array->op == Op::kNewArray && array->block == copy->block && array->access != BasicType::kReference &&
         copy->subject == reinterpret_cast<const void*>(routines::copyRoutineFor(array->access)) &&
         copy->input(0) != array && copy->input(3)->isConstant(0) && copy->input(4)->range.high >= kMinLength;
}

bool canPrecede(const Node* node, const Node* array) {
  return node->isDroppable() && node->state == nullptr && !node->isVolatile && node->writes() == 0 &&
         std::ranges::count(node->inputs, array) == 0;
}

}  // namespace

bool skipZeroing(Graph& graph) {
  bool changed = false;
  for (Block* block : graph.blocks) {
    for (auto place = block->nodes.begin(); place != block->nodes.end(); ++place) {
      Node* copy = *place;
      if (!fillsNewArray(copy)) continue;
      Node* array = copy->input(2);
      auto earlier = place - 1;
      while (*earlier != array && canPrecede(*earlier, array)) --earlier;
      if (*earlier != array) continue;
      std::rotate(earlier, earlier + 1, place);
      array->appendInput(copy->input(4));
      copy->subject = reinterpret_cast<const void*>(routines::fillingRoutineFor(array->access));
      changed = true;
    }
  }
  return changed;
}

}  // namespace siphon::jit
