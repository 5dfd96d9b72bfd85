#include <algorithm>

#include "vm/jit/passes/counted_loop.h"
#include "vm/jit/passes/passes.h"
#include "vm/jit/passes/preheader.h"

// Once all that is invariant has moved out, some counted loops only add the same amounts to integers. Such a loop
// starts with the sums, and ends at its first test.
namespace siphon::jit {
namespace {

/// What each iteration adds to the phi, or null.
Node* incrementOf(const Loop& loop, const Node* phi) {
  const Node* next = phi->input(1);
  if (next->op != Op::kAdd || isFloating(phi->type)) return nullptr;
  Node* other = next->input(0) == phi ? next->input(1) : next->input(1) == phi ? next->input(0) : nullptr;
  return other != nullptr && !loop.defines(other) ? other : nullptr;
}

bool onlySums(const Loop& loop) {
  auto hasEffect = [](const Node* node) {
    return node->op == Op::kNewArray || !(node->isDroppable() || node->has(kEndsBlock) || node->op == Op::kPoll);
  };
  return loop.blocks.size() == 2 && loop.blocks[1]->terminator()->op == Op::kJump && !loop.anyNode(hasEffect) &&
         std::ranges::all_of(loop.header->phis, [&](const Node* phi) { return incrementOf(loop, phi) != nullptr; });
}

void skipToEnd(Graph& graph, const Loop& loop, const CountedLoop& counted) {
  Preheader ahead(graph, loop);
  Node* trips = ahead.atLeastZero(counted.countTrips(ahead));
  for (Node* phi : loop.header->phis) {
    Node* factor = phi->type == Type::kLong ? trips : ahead.add(Op::kConvert, Type::kInt, {trips});
    Node* total = ahead.add(Op::kMul, phi->type, {factor, incrementOf(loop, phi)});
    phi->inputs[0] = ahead.add(Op::kAdd, phi->type, {phi->input(0), total});
  }
  graph.decide(loop.header, 1 - counted.stay());
}

bool removeOnce(Graph& graph) {
  bool changed = false;
  for (const Loop* loop : graph.loops) {
    std::optional<CountedLoop> counted = onlySums(*loop) ? findCountedLoop(*loop) : std::nullopt;
    if (!counted || !counted->cannotWrap()) continue;
    skipToEnd(graph, *loop, *counted);
    changed = true;
  }
  return changed && simplify(graph);
}

}  // namespace

bool removeEmptyLoops(Graph& graph) {
  constexpr int kMaxRounds = 2;
  int rounds = 0;
  for (; rounds < kMaxRounds && removeOnce(graph); rounds++) {
    simplify(graph);
    optimizeLoops(graph);
  }
  return rounds > 0;
}

}  // namespace siphon::jit
