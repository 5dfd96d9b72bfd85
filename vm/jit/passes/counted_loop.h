#pragma once

#include <optional>

#include "vm/jit/passes/preheader.h"

namespace siphon::jit {

/// A loop whose every iteration adds a constant to an int, and goes on only while `counter cond limit`.
struct CountedLoop {
  Node* counter;
  int32_t step;
  /// Towards the limit: Less or LessOrEqual going up, Greater or GreaterOrEqual going down, or NotEqual by steps of
  /// one.
  Cond cond;
  /// Defined outside the loop.
  Node* limit;
  /// Where the test has passed.
  Block* body;

  Node* start() const { return counter->input(0); }
  /// The block that ends in the test, and which of its successors is the body.
  Block* tester() const { return body->predecessors[0]; }
  size_t stay() const { return tester()->successors[0] == body ? 0 : 1; }
  /// Has the loop go on while this holds.
  void setTest(const Condition& test) const;
  /// Whether no step takes the counter out of the range.
  bool staysWithin(IntRange range) const;
  bool cannotWrap() const { return staysWithin({}); }
  /// By how much `value` follows the counter, if it is a small multiple of that plus values from outside the loop; or
  /// 0.
  int64_t scaleOf(const Loop& loop, const Node* value) const;
  /// Writes, as a long, how often the test passes if the counter does not wrap. It may be negative in place of 0.
  Node* countTrips(Preheader& ahead) const;
  /// Other threads wait for a loop that has no poll. Returns whether it is short enough for that, if need be by a check
  /// ahead of it; if that fails, the loop is compiled again without.
  bool makeSureItEndsSoon(Preheader& ahead, bool mayCheck) const;
  /// The farthest that the counter can be in the body, as a distance from the limit.
  int64_t lastFromLimit() const { return lastFromLimit(cond, step); }
  static int64_t lastFromLimit(Cond cond, int64_t step) {
    return cond == Cond::kLessOrEqual || cond == Cond::kGreaterOrEqual ? 0 : step > 0 ? -1 : 1;
  }
};

std::optional<CountedLoop> findCountedLoop(const Loop& loop);
/// The same, but that it is `counter + step` which is tested.
std::optional<CountedLoop> findLoopTestedAfterStep(const Loop& loop);
/// The same as findCountedLoop(), but for the type of the counter and the limit.
std::optional<CountedLoop> findLoopWithLongCounter(const Loop& loop);
/// Whether each iteration that goes round again passes through the block.
bool runsInEveryIteration(const Loop& loop, const Block* block);

/// The constant that each iteration adds to a phi of the loop's header, of that type. 0 for any other value.
int64_t stepOf(const Loop& loop, const Node* phi, Type type);

void dropPolls(std::span<Block* const> blocks);

}  // namespace siphon::jit
