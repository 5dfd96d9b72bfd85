#include "vm/jit/passes/loop_ending.h"

namespace siphon::jit {
namespace {

using Kind = LoopEnding::Kind;

std::optional<LoopEnding> asMeeting(const Loop& loop, Node* branch) {
  const bool staysIfTrue = loop.contains(branch->block->successors[0]);
  if (staysIfTrue == loop.contains(branch->block->successors[1]) || !isComparison(branch->cond)) return std::nullopt;
  Condition stays = staysIfTrue ? branch->condition() : branch->condition().negated();
  if (stays.cond == Cond::kGreater || stays.cond == Cond::kGreaterOrEqual)
    stays = {mirrored(stays.cond), stays.right, stays.left};
  const int64_t step = stepOf(loop, stays.left, Type::kInt);
  const bool meets = (stays.cond == Cond::kLess || stays.cond == Cond::kLessOrEqual) && step > 0 &&
                     stepOf(loop, stays.right, Type::kInt) == -step;
  return meets ? std::optional(LoopEnding{Kind::kMeeting, branch, stays.left, 0, stays.cond, stays.right})
               : std::nullopt;
}

std::optional<LoopEnding> asIndexCheck(const Loop& loop, Node* guard) {
  constexpr int32_t kMaxOffset = 64;
  const auto [cond, index, length] = guard->condition();
  if (cond != Cond::kBelow || length->op != Op::kArrayLength || loop.defines(length)) return std::nullopt;
  const bool isOffset = index->op == Op::kAdd && index->input(1)->range.isWithin({-kMaxOffset, kMaxOffset}) &&
                        index->input(1)->isConstant();
  Node* counter = isOffset ? index->input(0) : index;
  if (stepOf(loop, counter, Type::kInt) == 0) return std::nullopt;
  const auto offset = static_cast<int32_t>(isOffset ? index->input(1)->immediate : 0);
  return LoopEnding{Kind::kIndexCheck, guard, counter, offset, cond, length};
}

}  // namespace

std::optional<LoopEnding> LoopEnding::of(const Loop& loop) {
  if (const std::optional<CountedLoop> counted = findLoopTestedAfterStep(loop)) {
    return LoopEnding{Kind::kAfterStep, counted->tester()->terminator(), counted->counter, counted->step, counted->cond,
                      counted->limit};
  }
  std::optional<LoopEnding> best;
  for (const Block* block : loop.blocks) {
    if (!runsInEveryIteration(loop, block)) continue;
    for (Node* node : block->nodes) {
      const std::optional<LoopEnding> found = node->op == Op::kBranch  ? asMeeting(loop, node)
                                              : node->op == Op::kGuard ? asIndexCheck(loop, node)
                                                                       : std::nullopt;
      if (found && (!best || found->kind < best->kind)) best = found;
    }
  }
  return best;
}

Condition LoopEnding::testOnEntry(Graph& graph, const Loop& loop) const {
  Preheader ahead(graph, loop);
  auto requireRoom = [&](Node* value, int64_t amount) {
    ahead.addCheck({amount > 0 ? Cond::kLessOrEqual : Cond::kGreaterOrEqual, value,
                    graph.constant(Type::kInt, (amount > 0 ? INT32_MAX : INT32_MIN) - amount)});
  };
  const int64_t step = stepOf(loop, counter, Type::kInt);
  Node* start = counter->input(0);
  switch (kind) {
    case Kind::kAfterStep:
      requireRoom(start, step);
      requireRoom(bound, CountedLoop::lastFromLimit(cond, step) + step);
      requireRoom(bound, -step);
      return {cond, counter, ahead.plus(bound, -step)};
    case Kind::kMeeting: {
      requireRoom(start, -step);
      requireRoom(bound->input(0), step);
      Node* sum = ahead.plus(ahead.widen(start), ahead.widen(bound->input(0)));
      Node* middle =
          ahead.add(Op::kShr, Type::kLong, {ahead.plus(sum, cond == Cond::kLess ? 1 : 0), graph.intConstant(1)});
      return {cond, counter, ahead.add(Op::kConvert, Type::kInt, {middle})};
    }
    case Kind::kIndexCheck:
      // Where this wraps, the check traps early, which costs only time.
      return step > 0 ? Condition{Cond::kLess, counter, ahead.plus(bound, -offset)}
                      : Condition{Cond::kGreaterOrEqual, counter, graph.intConstant(-offset)};
  }
  SIPHON_UNREACHABLE();
}

}  // namespace siphon::jit
