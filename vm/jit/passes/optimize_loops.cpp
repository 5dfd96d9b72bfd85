#include <algorithm>
#include <tuple>

#include "vm/jit/ir/linear_form.h"
#include "vm/jit/passes/counted_loop.h"
#include "vm/jit/passes/passes.h"
#include "vm/jit/passes/tested_values.h"

namespace siphon::jit {
namespace {

/// Checks ahead of a shorter loop cost more than they save.
constexpr float kMinTripsForChecks = 3;
/// Of the iterations, that make a check.
constexpr float kMinShareToGuess = 0.25F;

class LoopOptimizer {
 public:
  LoopOptimizer(Graph& graph, Loop& loop)
      : graph_(graph),
        loop_(loop),
        ahead_(graph, loop),
        tested_(loop),
        movesChecks_(ahead_.takesChecks()),
        guesses_(graph.guesses && movesChecks_ && ahead_.takesChecks(TrapReason::kGuess)) {}

  void run() {
    for (Block* block : loop_.blocks) {
      bool alwaysRuns = runsInEveryIteration(loop_, block);
      std::erase_if(block->nodes, [&](Node* node) { return hoist(node, alwaysRuns); });
    }
    carryStores();
    std::ranges::for_each(loop_.header->phis, [this](Node* phi) { skipNarrowing(phi); });
    std::optional<CountedLoop> counted = findCountedLoop(loop_);
    if (!counted) return;
    if (movesChecks_ && loop_.header->frequency >= kMinTripsForChecks * ahead_.frequency()) {
      if (counted->cond == Cond::kNotEqual) testForOrder(*counted);
      deriveIndices(*counted);
      removeRangeChecks(*counted);
    }
    boundCounter(*counted);
    if (loop_.isInnermost && hasNeedlessPolls() && endsSoon(*counted)) dropPolls(loop_.blocks);
  }

 private:
  /// While no test of a value has stayed in the loop, a use of that value is as safe ahead of it.
  bool hoist(Node* node, bool alwaysRuns) {
    const bool isTest = node->op == Op::kBranch || node->op == Op::kGuard;
    if (std::ranges::any_of(node->inputs, [this](const Node* input) { return loop_.defines(input); })) {
      if (isTest) tested_.add(node);
      return false;
    }
    bool isSafe = std::ranges::none_of(node->inputs, [this](const Node* input) { return tested_.contains(input); });
    if (node->op == Op::kGuard && isSafe && hoistCheck(node, alwaysRuns)) return true;
    hasInvariantBranch_ |= node->op == Op::kBranch;
    if (isTest) tested_.add(node);
    if (!canMove(node, isSafe, alwaysRuns)) return false;
    placeAhead(node);
    return true;
  }

  /// Its own check may have been proven from the counter.
  void placeAhead(Node* node) {
    if (node->op == Op::kLoadElement) {
      Node* length = ahead_.add(Op::kArrayLength, Type::kInt, {node->input(0)});
      const bool isOfWideString = node->access == BasicType::kChar && node->alias == aliasOfElements(BasicType::kByte);
      if (isOfWideString) length = ahead_.add(Op::kUshr, Type::kInt, {length, graph_.intConstant(1)});
      ahead_.addCheck({Cond::kBelow, node->input(1), length});
    }
    if ((node->op == Op::kDiv || node->op == Op::kRem) && !isFloating(node->type))
      ahead_.addCheck({Cond::kNotEqual, node->input(1), graph_.constant(node->type, 0)});
    ahead_.place(node);
  }

  bool hoistCheck(const Node* guard, bool alwaysRuns) {
    bool isOfProfile = guard->reason == TrapReason::kClassCheck || guard->reason == TrapReason::kUnreached ||
                       guard->reason == TrapReason::kGuess;
    // Behind an invariant branch, a check may be one that no iteration makes.
    bool isLikely = !hasInvariantBranch_ && guard->block->frequency >= kMinShareToGuess * loop_.header->frequency &&
                    guard->block->frequency >= kMinTripsForChecks * ahead_.frequency();
    if (guesses_ && (alwaysRuns ? isOfProfile : isLikely)) {
      ahead_.addCheck(guard->condition(), TrapReason::kGuess);
    } else if (alwaysRuns && movesChecks_) {
      ahead_.addCheck(guard->condition());
    } else {
      return false;
    }
    return true;
  }

  bool canMove(const Node* node, bool isSafe, bool alwaysRuns) const {
    if (node->block->frequency <= ahead_.frequency()) return false;
    if (node->op == Op::kDiv || node->op == Op::kRem) return isFloating(node->type) || (alwaysRuns && movesChecks_);
    if (node->has(kPure)) return isSafe || !node->has(kNeedsChecks | kTests);
    if (!node->has(kReads) || !node->has(kNeedsChecks) || !isSafe || (loop_.writes >> node->alias & 1) != 0)
      return false;
    return node->op != Op::kLoadElement || (alwaysRuns && movesChecks_);
  }

  /// The loop's only store that may reach what the load reads, if each iteration makes it after the load, to just that
  /// place; or null.
  const Node* storeThatFollows(const Node* load) const {
    const Node* found = nullptr;
    bool isAfterLoad = false;
    for (const Block* block : loop_.blocks) {
      for (const Node* node : block->nodes) {
        isAfterLoad |= node == load;
        if ((node->writes() >> load->alias & 1) == 0 || node->subject != load->subject) continue;
        if (found != nullptr || !isAfterLoad) return nullptr;
        found = node;
      }
    }
    bool isSamePlace = found != nullptr && found->has(kWrites) && found->access == load->access &&
                       std::equal(load->inputs.begin(), load->inputs.end(), found->inputs.begin());
    return isSamePlace && runsInEveryIteration(loop_, found->block) ? found : nullptr;
  }

  bool readsInvariantPlace(const Node* load) const {
    auto isUsable = [this](Node* input) { return !loop_.defines(input) && !tested_.contains(input); };
    return (load->op == Op::kLoadField || (load->op == Op::kLoadElement && movesChecks_)) &&
           classfile::stackType(load->access) == load->access && std::ranges::all_of(load->inputs, isUsable);
  }

  /// Hands what one iteration stores in a field or element to the next in a register. The store stays.
  void carryStores() {
    if (!loop_.isInnermost || loop_.writes == ~uint64_t{0}) return;
    bool changed = false;
    for (Block* block : loop_.blocks) {
      for (Node* load : block->nodes) {
        const Node* store = readsInvariantPlace(load) ? storeThatFollows(load) : nullptr;
        if (store == nullptr) continue;
        Node* first = graph_.newNode(load->op, load->type, load->inputs);
        first->access = load->access;
        first->alias = load->alias;
        first->immediate = load->immediate;
        first->subject = load->subject;
        placeAhead(first);
        Vector<Node*> values(loop_.header->predecessors.size(), store->inputs.back());
        values[0] = first;
        load->replacement = graph_.newPhi(loop_.header, load->type, values);
        load->replacement->refType = first->refType = load->refType;
        changed = true;
      }
    }
    if (changed) graph_.applyReplacements();
  }

  /// A counter of a type below int stays in its range anyway, if its limit is there.
  void skipNarrowing(Node* phi) const {
    if (phi->inputs.size() != 2 || phi->input(1)->op != Op::kNarrow) return;
    Node* narrowed = std::exchange(phi->inputs[1], phi->input(1)->input(0));
    const std::optional<CountedLoop> counted = findCountedLoop(loop_);
    const IntRange type = IntRange::of(narrowed->access);
    if (!counted || counted->counter != phi || !counted->start()->range.isWithin(type) || !counted->staysWithin(type))
      phi->inputs[1] = narrowed;
  }

  /// A counter that starts on the right side of its limit meets it before it could pass it.
  void testForOrder(CountedLoop& counted) {
    counted.cond = counted.step > 0 ? Cond::kLess : Cond::kGreater;
    ahead_.addCheck({negate(counted.cond), counted.limit, counted.start()});
    counted.setTest({counted.cond, counted.counter, counted.limit});
  }

  /// Computes the other indices that advance in each iteration, as in `to[j++] = from[i++]`, from the counter.
  void deriveIndices(const CountedLoop& counted) {
    Block* header = loop_.header;
    bool changed = false;
    for (Node* phi : header->phis) {
      int64_t step = phi != counted.counter ? stepOf(loop_, phi, Type::kInt) : 0;
      if (step == 0 || step % counted.step != 0) continue;
      CountedLoop byPhi = counted;
      byPhi.counter = phi;
      auto isIndexed = [&](const Node* node) {
        return (node->isElementAccess() || node->accessesRawBytes()) && byPhi.scaleOf(loop_, node->input(1)) != 0;
      };
      if (!loop_.anyNode(isIndexed)) continue;
      int64_t ratio = step / counted.step;
      Node* base = ahead_.add(Op::kSub, Type::kInt, {phi->input(0), ahead_.times(counted.start(), ratio)});
      Node* scaled =
          graph_.newNode(Op::kMul, Type::kInt, {counted.counter, graph_.constant(Type::kInt, std::abs(ratio))});
      phi->replacement = graph_.newNode(ratio > 0 ? Op::kAdd : Op::kSub, Type::kInt, {base, scaled});
      scaled->block = phi->replacement->block = header;
      header->nodes.insert(header->nodes.begin(), {scaled, phi->replacement});
      changed = true;
    }
    if (changed) graph_.applyReplacements();
  }

  static void boundCounter(const CountedLoop& counted) {
    if (!counted.cannotWrap()) return;
    IntRange start = counted.start()->range;
    counted.counter->range = counted.step > 0 ? IntRange{start.low, INT32_MAX} : IntRange{INT32_MIN, start.high};
  }

  /// An index that follows the counter, where that has the given value, as a long that has not wrapped.
  Node* indexAt(Node* index, const Node* counter, Node* value) {
    if (index == counter) return value;
    if (!loop_.defines(index)) return ahead_.widen(index);
    Node* first = indexAt(index->input(0), counter, value);
    if (std::optional<int64_t> factor = factorOf(index)) return ahead_.times(first, *factor);
    return ahead_.add(index->op, Type::kLong, {first, indexAt(index->input(1), counter, value)});
  }

  void removeRangeChecks(const CountedLoop& counted) {
    Node* lowest = nullptr;
    Node* highest = nullptr;
    auto replace = [&](const Node* node) {
      if (node->op != Op::kGuard || !isComparison(node->cond)) return false;
      auto [cond, index, bound] = node->condition();
      if (loop_.defines(bound)) std::tie(cond, index, bound) = std::tuple(mirrored(cond), bound, index);
      const bool isSigned = cond >= Cond::kLess && cond <= Cond::kLessOrEqual;
      if (index->type != Type::kInt || loop_.defines(bound) || (!isSigned && cond != Cond::kBelow)) return false;
      const int64_t scale = counted.scaleOf(loop_, index);
      if (scale == 0) return false;
      if (lowest == nullptr) std::tie(lowest, highest) = checkBounds(counted);
      Node* least = indexAt(index, counted.counter, scale > 0 ? lowest : highest);
      Node* most = indexAt(index, counted.counter, scale > 0 ? highest : lowest);
      // One end is checked against the bound, and the other must not wrap.
      if (cond == Cond::kGreater || cond == Cond::kGreaterOrEqual) {
        ahead_.addCheck({cond, least, ahead_.widen(bound)});
        ahead_.addCheck({Cond::kLessOrEqual, most, ahead_.constant(INT32_MAX)});
      } else {
        ahead_.addCheck({Cond::kGreaterOrEqual, least, ahead_.constant(isSigned ? INT32_MIN : 0)});
        ahead_.addCheck({isSigned ? cond : Cond::kLess, most, ahead_.widen(bound)});
      }
      return true;
    };
    for (Block* block : loop_.blocks) {
      if (counted.body->dominates(block) && runsInEveryIteration(loop_, block)) std::erase_if(block->nodes, replace);
    }
  }

  /// Makes sure that the counter does not wrap, and gives its lowest and highest value in the body.
  std::pair<Node*, Node*> checkBounds(const CountedLoop& counted) {
    Node* first = ahead_.widen(counted.start());
    Node* last = ahead_.plus(ahead_.widen(counted.limit), counted.lastFromLimit());
    if (!counted.cannotWrap()) {
      ahead_.addCheck({counted.step > 0 ? Cond::kLessOrEqual : Cond::kGreaterOrEqual, ahead_.plus(last, counted.step),
                       graph_.longConstant(counted.step > 0 ? INT32_MAX : INT32_MIN)});
    }
    if (std::abs(int64_t{counted.step}) > 1) {
      // The last value that it really takes. With no iterations, that is still a step before the first.
      last = ahead_.plus(first, ahead_.times(ahead_.plus(counted.countTrips(ahead_), -1), counted.step));
    }
    return counted.step > 0 ? std::pair(first, last) : std::pair(last, first);
  }

  bool hasNeedlessPolls() const {
    return loop_.anyNode([](const Node* node) { return node->op == Op::kPoll; }) &&
           !loop_.anyNode([](const Node* node) { return node->has(kCalls); });
  }

  /// A loop that walks an array is usually short.
  bool endsSoon(const CountedLoop& counted) {
    auto walksArray = [&](const Node* node) {
      return node->isElementAccess() && counted.scaleOf(loop_, node->input(1)) != 0;
    };
    return counted.cannotWrap() && counted.makeSureItEndsSoon(ahead_, loop_.anyNode(walksArray));
  }

  Graph& graph_;
  Loop& loop_;
  Preheader ahead_;
  TestedValues tested_;
  bool movesChecks_;
  bool guesses_;
  bool hasInvariantBranch_ = false;
};

}  // namespace

bool optimizeLoops(Graph& graph) {
  if (graph.loops.empty()) return false;
  for (Loop* loop : graph.loops) LoopOptimizer(graph, *loop).run();
  return simplify(graph);
}

}  // namespace siphon::jit
