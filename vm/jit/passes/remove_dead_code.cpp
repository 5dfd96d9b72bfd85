#include "vm/jit/passes/passes.h"
#include "vm/object/profile.h"

namespace siphon::jit {
namespace {

constexpr int64_t kLongestDroppedArray = 1024;

/// A large array is allocated even if nothing uses it: the program may be out to provoke OutOfMemoryError.
bool mayDrop(const Node* node) {
  return node->isDroppable() && (node->op != Op::kNewArray || node->input(1)->range.high <= kLongestDroppedArray);
}

/// An unused array that may be large gives way to a check that it is not, as an intrinsic checks its arguments.
void checkLengthInstead(Graph& graph, Node* array) {
  if (array->state->method->profile->hasTrapped(array->state->bci, TrapReason::kIntrinsic)) return;
  if (array->input(1)->range.low > kLongestDroppedArray) return;
  array->op = Op::kGuard;
  array->type = Type::kVoid;
  array->reason = TrapReason::kIntrinsic;
  array->setCondition({Cond::kLessOrEqual, array->input(1), graph.intConstant(kLongestDroppedArray)});
}

}  // namespace

bool removeDeadCode(Graph& graph) {
  Vector<Node*> work;
  work.reserve(graph.nodeCount());
  for (Block* block : graph.blocks) {
    for (Node* phi : block->phis) phi->useCount = 0;
    for (Node* node : block->nodes) {
      node->useCount = 0;
      if (!mayDrop(node)) work.push_back(node);
    }
  }
  auto use = [&](Node* value) {
    if (value->useCount++ == 0 && mayDrop(value)) work.push_back(value);
  };
  for (uint32_t visit = graph.newVisit(); !work.empty();) {
    Node* node = work.back();
    work.pop_back();
    for (Node* input : node->inputs) use(input);
    node->forEachStateValue(use, visit);
  }
  size_t dropped = 0;
  auto isDead = [](const Node* node) { return node->useCount == 0 && mayDrop(node); };
  for (Block* block : graph.blocks) {
    dropped += std::erase_if(block->phis, isDead) + std::erase_if(block->nodes, isDead);
    for (Node* node : block->nodes) {
      if (node->op == Op::kNewArray && node->useCount == 0) checkLengthInstead(graph, node);
    }
  }
  return dropped > 0;
}

}  // namespace siphon::jit
