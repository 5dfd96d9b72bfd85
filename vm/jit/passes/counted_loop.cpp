#include "vm/jit/passes/counted_loop.h"

#include <algorithm>

#include "vm/jit/ir/linear_form.h"

namespace siphon::jit {
namespace {

std::optional<CountedLoop> findTest(const Loop& loop, Type type, bool isAfterStep) {
  for (Block* block : loop.blocks) {
    const Node* test = block->terminator();
    if (block->loop != &loop || test->op != Op::kBranch || !isComparison(test->cond)) continue;
    bool staysIfTrue = loop.contains(block->successors[0]);
    if (staysIfTrue == loop.contains(block->successors[1]) || !runsInEveryIteration(loop, block)) continue;
    auto [cond, counter, limit] = staysIfTrue ? test->condition() : test->condition().negated();
    if (loop.defines(limit)) {
      std::swap(counter, limit);
      cond = mirrored(cond);
    }
    if (isAfterStep) {
      if (counter->op != Op::kAdd || !counter->input(1)->isConstant(stepOf(loop, counter->input(0), type))) continue;
      counter = counter->input(0);
    }
    int64_t step = stepOf(loop, counter, type);
    bool approaches = cond == Cond::kNotEqual ? std::abs(step) == 1
                      : step > 0              ? cond == Cond::kLess || cond == Cond::kLessOrEqual
                                              : cond == Cond::kGreater || cond == Cond::kGreaterOrEqual;
    if (step != 0 && approaches && !loop.defines(limit)) {
      return CountedLoop{counter, static_cast<int32_t>(step), cond, limit, block->successors[staysIfTrue ? 0 : 1]};
    }
  }
  return std::nullopt;
}

}  // namespace

int64_t stepOf(const Loop& loop, const Node* phi, Type type) {
  constexpr int64_t kMaxLongStep = 1 << 20;
  if (phi->op != Op::kPhi || phi->block != loop.header || phi->type != type) return 0;
  const Node* first = phi->input(1);
  if (first->op != Op::kAdd || !first->input(1)->isConstant()) return 0;
  if (int64_t step = first->input(1)->immediate; type == Type::kLong && (step > kMaxLongStep || step < -kMaxLongStep))
    return 0;
  auto addsTheSame = [&](const Node* next) {
    return next->op == Op::kAdd && next->input(0) == phi && next->input(1) == first->input(1);
  };
  return std::all_of(phi->inputs.begin() + 1, phi->inputs.end(), addsTheSame) ? first->input(1)->immediate : 0;
}

bool runsInEveryIteration(const Loop& loop, const Block* block) {
  const auto& predecessors = loop.header->predecessors;
  return std::all_of(predecessors.begin() + 1, predecessors.end(),
                     [=](const Block* latch) { return block->dominates(latch); });
}

std::optional<CountedLoop> findCountedLoop(const Loop& loop) { return findTest(loop, Type::kInt, false); }

std::optional<CountedLoop> findLoopTestedAfterStep(const Loop& loop) { return findTest(loop, Type::kInt, true); }

std::optional<CountedLoop> findLoopWithLongCounter(const Loop& loop) { return findTest(loop, Type::kLong, false); }

void CountedLoop::setTest(const Condition& test) const {
  tester()->terminator()->setCondition(stay() == 0 ? test : test.negated());
}

bool CountedLoop::staysWithin(IntRange range) const {
  int64_t last = (step > 0 ? limit->range.high : limit->range.low) + lastFromLimit();
  return cond != Cond::kNotEqual && (step > 0 ? last + step <= range.high : last + step >= range.low);
}

int64_t CountedLoop::scaleOf(const Loop& loop, const Node* value) const {
  constexpr int64_t kMaxScale = 1 << 16;
  if (value == counter) return 1;
  if (!loop.defines(value) || isFloating(value->type)) return 0;
  int64_t scale = 0;
  if (value->op == Op::kAdd || value->op == Op::kSub) {
    if (!loop.defines(value->input(1))) return scaleOf(loop, value->input(0));
    if (!loop.defines(value->input(0))) scale = scaleOf(loop, value->input(1)) * (value->op == Op::kSub ? -1 : 1);
  } else if (std::optional<int64_t> factor = factorOf(value)) {
    if (fitsInt32(*factor)) scale = scaleOf(loop, value->input(0)) * *factor;
  } else if (value->op == Op::kConvert && value->type == Type::kLong) {
    scale = scaleOf(loop, value->input(0));
  }
  return std::abs(scale) <= kMaxScale ? scale : 0;
}

Node* CountedLoop::countTrips(Preheader& ahead) const {
  Node* distance = ahead.add(Op::kSub, Type::kLong, {ahead.widen(limit), ahead.widen(start())});
  return ahead.add(Op::kDiv, Type::kLong, {ahead.plus(distance, lastFromLimit() + step), ahead.constant(step)});
}

bool CountedLoop::makeSureItEndsSoon(Preheader& ahead, bool mayCheck) const {
  constexpr int64_t kMaxTrips = 1 << 20;
  IntRange span = start()->range.unite(limit->range);
  if (int64_t{span.high} - span.low <= kMaxTrips) return true;
  if (!mayCheck || !ahead.takesChecks(TrapReason::kLongLoop)) return false;
  Node* low = ahead.widen(step > 0 ? start() : limit);
  Node* distance = ahead.add(Op::kSub, Type::kLong, {ahead.widen(step > 0 ? limit : start()), low});
  ahead.addCheck({Cond::kLessOrEqual, distance, ahead.constant(kMaxTrips * std::abs(int64_t{step}))},
                 TrapReason::kLongLoop);
  return true;
}

void dropPolls(std::span<Block* const> blocks) {
  for (Block* block : blocks) std::erase_if(block->nodes, [](const Node* node) { return node->op == Op::kPoll; });
}

}  // namespace siphon::jit
