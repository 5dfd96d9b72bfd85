#include <algorithm>

#include "vm/jit/passes/counted_loop.h"
#include "vm/jit/passes/duplicator.h"
#include "vm/jit/passes/passes.h"

// A small counted loop gets another ahead of it, which does several iterations for each test of the counter and each
// poll. The loop itself does those that are left.
namespace siphon::jit {
namespace {

/// Of all the iterations that are done at once.
constexpr size_t kMaxNodes = 80;
constexpr size_t kMaxFactor = 4;
constexpr float kMinTripCount = 24;

/// Whether it updates elements that its data picks, as a radix sort does. A load that has once overtaken a store to its
/// address is held back for a while, and the processor keeps track of that by instruction: so more copies wait less.
bool updatesScatteredElements(const Loop& loop, const CountedLoop& counted) {
  return loop.anyNode([&](const Node* store) {
    if (store->op != Op::kStoreElement) return false;
    const Node* index = store->input(1);
    return loop.defines(index) && counted.scaleOf(loop, index) == 0 && loop.anyNode([=](const Node* load) {
      return load->op == Op::kLoadElement && load->input(0) == store->input(0) && load->input(1) == index;
    });
  });
}

/// 1 if the loop is better left alone.
size_t factorFor(const Loop& loop, const CountedLoop& counted) {
  size_t size = 0;
  for (const Block* block : loop.blocks) {
    for (const Node* node : block->nodes) {
      if (node->has(kCalls) || (node->has(kSafepoint) && node->op != Op::kPoll && node->op != Op::kLock)) return 1;
      // Each copy of a branch has to be predicted anew.
      size += node->op == Op::kBranch && block != loop.header ? 8 : 1;
    }
  }
  if (size <= kMaxNodes && updatesScatteredElements(loop, counted))
    return std::bit_floor(std::clamp<size_t>(2 * kMaxNodes / size, 1, 2 * kMaxFactor));
  // The iterations of a group can share one lock or fence.
  bool isOrdered = loop.anyNode([](const Node* node) { return node->op == Op::kLock || node->op == Op::kFence; });
  return std::bit_floor(std::clamp<size_t>(kMaxNodes / size, 1, isOrdered ? 2 * kMaxFactor : kMaxFactor));
}

/// Holds only if the loop's own test would pass `factor` times.
Condition testForGroup(Graph& graph, const Loop& loop, const CountedLoop& counted, size_t factor) {
  Preheader ahead(graph, loop);
  bool goesUp = counted.step > 0;
  Cond cond = goesUp ? Cond::kLess : Cond::kGreater;
  int64_t distance = counted.lastFromLimit() + (goesUp ? 1 : -1) - static_cast<int64_t>(factor - 1) * counted.step;
  Node* limit = ahead.plus(ahead.widen(counted.limit), distance);
  Node* never = graph.longConstant(goesUp ? INT32_MIN : INT32_MAX);
  Node* clamped = ahead.select({cond, limit, never}, never, limit);
  return {cond, counted.counter, ahead.add(Op::kConvert, Type::kInt, {clamped})};
}

void unroll(Graph& graph, const Loop& loop, const CountedLoop& counted, size_t factor, Duplicator& duplicator) {
  Block* header = loop.header;
  Block* preheader = loop.preheader();
  size_t stays = counted.stay();
  Vector<Duplicator::Blocks> copies;
  for (size_t i = 0; i < factor; i++) copies.push_back(duplicator.copy(loop.blocks));

  Block* first = copies[0][0];
  first->isLoopHeader = true;
  Condition test = testForGroup(graph, loop, counted, factor);
  first->terminator()->setCondition(stays == 0 ? test : test.negated());
  preheader->successors.clear();
  Duplicator::connect(preheader, first, header, 0);
  for (size_t i = 0; i < factor; i++) {
    Duplicator::connectLatches(loop, copies[i], copies[(i + 1) % factor][0]);
    if (i > 0) graph.decide(copies[i][0], stays);
    if (i + 1 < factor) dropPolls(copies[i]);
    for (Block* block : copies[i]) block->frequency /= static_cast<float>(factor);
  }

  Duplicator::handOver(first->successors[1 - stays], header);
  float share = preheader->frequency * static_cast<float>(factor) / 2 / header->frequency;
  for (Block* block : loop.blocks) block->frequency *= share;
}

/// Gives the addresses that follow the counter a long of their own, so that those of a group lie a constant apart.
void widenCounter(Graph& graph, const Loop& loop, const CountedLoop& counted) {
  auto widens = [&](const Node* node) {
    return node->op == Op::kConvert && node->type == Type::kLong && node->input(0) == counted.counter;
  };
  auto followsCounter = [&](const Node* node) {
    return node->accessesRawBytes() && counted.scaleOf(loop, node->input(1)) == 1;
  };
  if (!counted.cannotWrap() || !loop.anyNode(widens) || !loop.anyNode(followsCounter)) return;
  Node* start = Preheader(graph, loop).widen(counted.start());
  Node* wide = graph.newPhi(loop.header, Type::kLong, std::span(&start, 1));
  for (Block* latch : std::span(loop.header->predecessors).subspan(1)) {
    wide->appendInput(graph.newNode(Op::kAdd, Type::kLong, {wide, graph.longConstant(counted.step)}));
    latch->insertBeforeTerminator(wide->inputs.back());
  }
  for (const Block* block : loop.blocks) {
    for (Node* node : block->nodes) {
      if (widens(node)) node->replacement = wide;
    }
  }
  graph.applyReplacements();
}

struct Plan {
  const Loop* loop;
  CountedLoop counted;
  size_t factor;
};

std::optional<Plan> planFor(const Loop& loop) {
  if (!loop.isInnermost || loop.header->frequency < std::max(1.F, kMinTripCount * loop.preheader()->frequency))
    return std::nullopt;
  const std::optional<CountedLoop> counted = findCountedLoop(loop);
  // The header runs once more than before, when the first loop hands over to the second.
  auto isHarmless = [](const Node* node) { return node->isDroppable() || node->has(kTests); };
  if (!counted || counted->tester() != loop.header || !std::ranges::all_of(loop.header->nodes, isHarmless))
    return std::nullopt;
  const size_t factor = factorFor(loop, *counted);
  return factor > 1 ? std::optional(Plan{&loop, *counted, factor}) : std::nullopt;
}

}  // namespace

bool unrollLoops(Graph& graph) {
  Vector<Plan> plans;
  for (const Loop* loop : graph.loops) {
    if (const std::optional<Plan> plan = planFor(*loop)) widenCounter(graph, *loop, plans.emplace_back(*plan).counted);
  }
  Duplicator duplicator(graph);
  for (const auto& [loop, counted, factor] : plans) unroll(graph, *loop, counted, factor, duplicator);
  return duplicator.finish();
}

}  // namespace siphon::jit
