#include "vm/jit/passes/counted_loop.h"
#include "vm/jit/passes/duplicator.h"
#include "vm/jit/passes/passes.h"
#include "vm/jit/passes/preheader.h"

// `do ... while (++i < n)` and `while (--i >= 0)` test the counter after its step. A copy of such a loop, which tests
// the counter itself on entry to each iteration, does those that will pass the test; so that is a counted loop. What
// remains of the original does the last one.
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

/// Equals `counter + step cond limit`, after checks that neither side ever wraps.
Condition testBeforeStep(Graph& graph, const Loop& loop, const CountedLoop& counted) {
  Preheader ahead(graph, loop);
  auto requireRoom = [&](Node* value, int64_t amount) {
    ahead.addCheck({amount > 0 ? Cond::kLessOrEqual : Cond::kGreaterOrEqual, value,
                    graph.constant(Type::kInt, (amount > 0 ? INT32_MAX : INT32_MIN) - amount)});
  };
  requireRoom(counted.start(), counted.step);
  requireRoom(counted.limit, counted.lastFromLimit() + counted.step);
  requireRoom(counted.limit, -int64_t{counted.step});
  return {counted.cond, counted.counter, ahead.plus(counted.limit, -int64_t{counted.step})};
}

void rotate(Graph& graph, const Loop& loop, const CountedLoop& counted, Duplicator& duplicator) {
  Block* header = loop.header;
  Block* preheader = loop.preheader();
  size_t stay = counted.stay();
  Duplicator::Blocks copy = duplicator.copy(loop.blocks);
  Block* first = copy[0];
  first->isLoopHeader = true;
  first->nodes.back() = graph.newTest(Op::kBranch, testBeforeStep(graph, loop, counted));
  first->terminator()->block = first;
  preheader->successors.clear();
  Duplicator::connect(preheader, first, header, 0);
  Duplicator::connectLatches(loop, copy, first);
  graph.decide(copy[loop.indexOf(counted.tester())], stay);

  first->successors.emplace_back();
  Duplicator::handOver(duplicator.divert(first, 1, preheader->frequency), header);
  graph.decide(counted.tester(), 1 - stay);
  Duplicator::scaleFrequencies(loop.blocks, preheader->frequency / header->frequency);
}

}  // namespace

bool rotateLoops(Graph& graph) {
  Vector<std::pair<Block*, CountedLoop>> chosen;
  for (const Loop* loop : graph.loops) {
    std::optional<CountedLoop> counted = isWorthCopying(graph, *loop) ? findLoopTestedAfterStep(*loop) : std::nullopt;
    if (counted) chosen.emplace_back(loop->header, *counted);
  }
  if (chosen.empty()) return false;
  for (const auto& [header, counted] : chosen) splitHeader(graph, header);
  graph.analyze();
  Duplicator duplicator(graph);
  for (const auto& [header, counted] : chosen) rotate(graph, *header->loop, counted, duplicator);
  duplicator.finish();
  return optimizeLoops(graph);
}

}  // namespace siphon::jit
