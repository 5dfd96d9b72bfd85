#include "vm/jit/passes/counted_loop.h"
#include "vm/jit/passes/duplicator.h"
#include "vm/jit/passes/passes.h"

// A loop of a few iterations, such as one over a constant string or the array of a call with variable arguments,
// becomes that many copies of its body. Its indices are then constants, so loads fold and the array need not be
// allocated.
namespace siphon::jit {
namespace {

constexpr int64_t kMaxTrips = 16;
/// Of all the copies.
constexpr int64_t kMaxNodes = 200;
constexpr float kMinFrequency = 0.2F;

/// 0 if the loop is to stay.
int64_t tripsOf(const Loop& loop, const CountedLoop& counted) {
  if (!counted.start()->isConstant() || !counted.limit->isConstant() || !counted.cannotWrap()) return 0;
  int64_t last = counted.limit->immediate + counted.lastFromLimit();
  int64_t trips = (last - counted.start()->immediate + counted.step) / counted.step;
  return trips > 0 && trips <= kMaxTrips && trips * loop.nodeCount() <= kMaxNodes ? trips : 0;
}

/// The last copy runs up to the test that ends the loop.
void flatten(Graph& graph, const Loop& loop, const CountedLoop& counted, int64_t trips, Duplicator& duplicator) {
  Block* preheader = loop.preheader();
  float frequency = std::min(preheader->frequency, loop.header->frequency / static_cast<float>(trips));
  Duplicator::Blocks previous;
  for (int64_t trip = 0; trip <= trips; trip++) {
    Duplicator::Blocks copy = duplicator.copy(loop.blocks);
    if (trip == 0) {
      preheader->successors.clear();
      Duplicator::connect(preheader, copy[0], loop.header, 0);
    } else {
      Duplicator::connectLatches(loop, previous, copy[0]);
    }
    graph.decide(copy[loop.indexOf(counted.tester())], trip < trips ? counted.stay() : 1 - counted.stay());
    Duplicator::scaleFrequencies(copy, frequency / loop.header->frequency);
    dropPolls(copy);
    previous = copy;
  }
}

bool flattenInnermost(Graph& graph) {
  Duplicator duplicator(graph);
  for (const Loop* loop : graph.loops) {
    if (!loop->isInnermost || loop->preheader()->frequency < kMinFrequency) continue;
    std::optional<CountedLoop> counted = findCountedLoop(*loop);
    if (!counted) continue;
    if (int64_t trips = tripsOf(*loop, *counted)) flatten(graph, *loop, *counted, trips, duplicator);
  }
  return duplicator.finish();
}

}  // namespace

bool flattenLoops(Graph& graph) {
  constexpr int kMaxRounds = 2;
  int rounds = 0;
  for (; rounds < kMaxRounds && flattenInnermost(graph); rounds++) removeDeadCode(graph);
  return rounds > 0;
}

}  // namespace siphon::jit
