#include <algorithm>

#include "vm/jit/passes/counted_loop.h"
#include "vm/jit/passes/passes.h"

namespace siphon::jit {
namespace {

/// A branch that goes one way more often than this is predicted well enough.
constexpr float kMaxBias = 0.9F;
constexpr size_t kMaxNodesInArm = 3;
constexpr size_t kMaxSelects = 2;

bool isCheapArm(const Block* arm, bool isForVectors) {
  auto isCheap = [=](const Node* node) {
    return node->has(kPure) && !node->has(kNeedsChecks | kTests) && (isForVectors || !isFloating(node->type));
  };
  return arm->terminator()->op == Op::kJump && arm->nodes.size() <= kMaxNodesInArm + 1 &&
         std::all_of(arm->nodes.begin(), arm->nodes.end() - 1, isCheap);
}

/// With selects, this branch's loop would be one block of plain arithmetic, which is what vectors need.
bool keepsLoopFromVectors(const Block* block) {
  const Loop* loop = block->loop;
  constexpr size_t kHeaderAndDiamond = 5;
  if (loop == nullptr || loop->blocks.size() != kHeaderAndDiamond ||
      loop->header->frequency < kMinTripsForVectors * loop->preheader()->frequency)
    return false;
  std::optional<CountedLoop> counted = findCountedLoop(*loop);
  return counted && loop->header->phis.size() <= 2 && !loop->anyNode([&](const Node* node) {
    if (node->isElementAccess())
      return node->access == BasicType::kReference ||
             std::abs(counted->scaleOf(*loop, node->input(1)) * counted->step) != 1;
    return !node->has(kPure | kEndsBlock) && node->op != Op::kPoll;
  });
}

bool convert(Graph& graph, Block* block) {
  Node* branch = block->terminator();
  if (branch->op != Op::kBranch || isTypeTest(branch->cond)) return false;
  Block* ifTrue = block->successors[0];
  Block* ifFalse = block->successors[1];
  if (ifTrue->successors != ifFalse->successors) return false;
  bool isForVectors = keepsLoopFromVectors(block);
  if (!isCheapArm(ifTrue, isForVectors) || !isCheapArm(ifFalse, isForVectors)) return false;
  Block* merge = ifTrue->successors[0];
  size_t trueIndex = merge->indexOfPredecessor(ifTrue);
  size_t falseIndex = merge->indexOfPredecessor(ifFalse);
  Vector<Node*> differing;
  std::copy_if(merge->phis.begin(), merge->phis.end(), std::back_inserter(differing),
               [=](const Node* phi) { return phi->input(trueIndex) != phi->input(falseIndex); });
  if (differing.size() > kMaxSelects) return false;
  bool isPredictable = std::max(ifTrue->frequency, ifFalse->frequency) > kMaxBias * block->frequency;
  auto isBetterLeft = [=](const Node* phi) { return isPredictable || isFloating(phi->type); };
  if (!isForVectors && std::ranges::any_of(differing, isBetterLeft)) return false;

  for (Block* arm : block->successors) {
    std::for_each(arm->nodes.begin(), arm->nodes.end() - 1, [=](Node* node) { block->insertBeforeTerminator(node); });
    arm->nodes.erase(arm->nodes.begin(), arm->nodes.end() - 1);
  }
  for (Node* phi : differing) {
    Node* select = graph.newNode(Op::kSelect, phi->type,
                                 {branch->input(0), branch->input(1), phi->input(trueIndex), phi->input(falseIndex)});
    select->cond = branch->cond;
    block->insertBeforeTerminator(select);
    phi->inputs[trueIndex] = select;
  }
  branch->op = Op::kJump;
  branch->inputs = {};
  block->successors.pop_back();
  ifTrue->frequency = block->frequency;
  return true;
}

}  // namespace

bool convertBranches(Graph& graph) {
  bool changed = false;
  for (Block* block : graph.blocks) changed |= convert(graph, block);
  if (!changed) return false;
  graph.analyze();
  simplify(graph);
  removeDeadCode(graph);
  return true;
}

}  // namespace siphon::jit
