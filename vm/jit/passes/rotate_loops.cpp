#include "vm/jit/passes/duplicator.h"
#include "vm/jit/passes/loop_ending.h"
#include "vm/jit/passes/passes.h"

// A copy of a loop with a LoopEnding, which tests the counter on entry to each iteration, does those that will pass the
// loop's own test; so that is a counted loop. What remains of the original does the last one.
namespace siphon::jit {
namespace {

constexpr int64_t kMaxNodes = 100;
constexpr float kMinTripCount = 8;

bool isWorthCopying(Graph& graph, const Loop& loop) {
  constexpr float kHotShare = 0.1F;
  if (!loop.isInnermost || loop.header->frequency < std::max(1.F, kMinTripCount * loop.preheader()->frequency))
    return false;
  auto isHotCall = [&](const Node* node) {
    return node->has(kCalls) && node->block->frequency > kHotShare * loop.header->frequency;
  };
  return loop.nodeCount() <= kMaxNodes && !loop.anyNode(isHotCall) && Preheader(graph, loop).takesChecks() &&
         !findCountedLoop(loop);
}

/// Leaves the header its phis alone.
void splitHeader(Graph& graph, Block* header) {
  Block* rest = graph.newBlock(header->frequency);
  rest->nodes = std::exchange(header->nodes, {graph.newNode(Op::kJump, Type::kVoid)});
  header->terminator()->block = header;
  for (Node* node : rest->nodes) node->block = rest;
  rest->successors = std::exchange(header->successors, {});
  for (Block* successor : rest->successors) std::ranges::replace(successor->predecessors, header, rest);
  Graph::addEdge(header, rest);
}

void rotate(Graph& graph, const Loop& loop, const LoopEnding& ending, Duplicator& duplicator) {
  Block* header = loop.header;
  Block* preheader = loop.preheader();
  Block* tester = ending.test->block;
  const size_t stay = loop.contains(tester->successors[0]) ? 0 : 1;
  Duplicator::Blocks copy = duplicator.copy(loop.blocks);
  Block* first = copy[0];
  first->isLoopHeader = true;
  first->nodes.back() = graph.newTest(Op::kBranch, ending.testOnEntry(graph, loop));
  first->terminator()->block = first;
  preheader->successors.clear();
  Duplicator::connect(preheader, first, header, 0);
  Duplicator::connectLatches(loop, copy, first);

  first->successors.emplace_back();
  Duplicator::handOver(duplicator.divert(first, 1, preheader->frequency), header);
  if (ending.test->op == Op::kGuard) {
    // The copy's check stays until it has moved ahead of that loop.
    ending.test->setCondition({Cond::kNotEqual, graph.intConstant(0), graph.intConstant(0)});
  } else {
    graph.decide(copy[loop.indexOf(tester)], stay);
    graph.decide(tester, 1 - stay);
  }
  Duplicator::scaleFrequencies(loop.blocks, preheader->frequency / header->frequency);
}

}  // namespace

bool rotateLoops(Graph& graph) {
  Vector<std::pair<Block*, LoopEnding>> chosen;
  for (const Loop* loop : graph.loops) {
    std::optional<LoopEnding> ending = isWorthCopying(graph, *loop) ? LoopEnding::of(*loop) : std::nullopt;
    if (ending) chosen.emplace_back(loop->header, *ending);
  }
  if (chosen.empty()) return false;
  for (const auto& [header, ending] : chosen) splitHeader(graph, header);
  graph.analyze();
  Duplicator duplicator(graph);
  for (const auto& [header, ending] : chosen) rotate(graph, *header->loop, ending, duplicator);
  duplicator.finish();
  return optimizeLoops(graph);
}

}  // namespace siphon::jit
