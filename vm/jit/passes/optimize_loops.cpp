#include <algorithm>
#include <tuple>

#include "vm/jit/passes/counted_loop.h"
#include "vm/jit/passes/passes.h"

// A check that moves ahead of its loop may fail where the loop would not have. It then deoptimises to the loop's
// header with TrapReason::kPredicate, and no check of that loop is moved again.
namespace siphon::jit {
namespace {

/// Checking the bounds of a shorter loop costs more than it saves.
constexpr float kMinTripsForRangeChecks = 3;

class LoopOptimizer {
 public:
  LoopOptimizer(Graph& graph, Loop& loop)
      : graph_(graph), loop_(loop), preheader_(loop.preheader()), entry_(loop.entry()) {
    SIPHON_ASSERT(entry_->op == Op::kLoopEntry);
    movesChecks_ = !hasTrapped(TrapReason::kPredicate);
  }

  void run() {
    for (Block* block : loop_.blocks) {
      bool alwaysRuns = runsInEveryIteration(loop_, block);
      std::erase_if(block->nodes, [&](Node* node) { return hoist(node, alwaysRuns); });
    }
    std::optional<CountedLoop> counted = findCountedLoop(loop_);
    if (!counted) return;
    boundCounter(*counted);
    if (movesChecks_ && loop_.header->frequency >= kMinTripsForRangeChecks * preheader_->frequency) {
      removeRangeChecks(*counted);
    }
    if (loop_.isInnermost && hasNeedlessPolls() && makeSureItEndsSoon(*counted)) removePolls();
  }

 private:
  bool hasTrapped(TrapReason reason) const {
    return entry_->state->method->profile->hasTrapped(entry_->state->bci, reason);
  }

  static Node* objectBehind(Node* value) {
    while (value->has(kPure) && value->has(kNeedsChecks)) value = value->input(0);
    return value;
  }

  bool isTainted(Node* value) const {
    return std::find(tainted_.begin(), tainted_.end(), objectBehind(value)) != tainted_.end();
  }

  /// Only a test of invariant values can be what makes it safe to use one. So while no such test has stayed in the
  /// loop, a use is as safe ahead of it.
  bool hoist(Node* node, bool alwaysRuns) {
    std::span<Node*> tested = node->op == Op::kBranch || node->op == Op::kGuard ? node->inputs : std::span<Node*>();
    if (std::any_of(node->inputs.begin(), node->inputs.end(),
                    [this](const Node* input) { return loop_.defines(input); })) {
      // A test against a class that varies, or an object that does, may still prove that the other side is not null.
      if (!tested.empty() && tested[0]->type == Type::kRef && isTypeTest(node->cond)) tainted_.push_back(tested[0]);
      // A class that is loaded in a cold block has stayed in the loop, though it does not vary.
      for (Node* value : tested) {
        if (loop_.defines(value) && !loop_.defines(objectBehind(value))) tainted_.push_back(objectBehind(value));
      }
      return false;
    }
    bool isSafe =
        std::none_of(node->inputs.begin(), node->inputs.end(), [this](Node* input) { return isTainted(input); });
    if (node->op == Op::kGuard && isSafe && alwaysRuns && movesChecks_) {
      addCheck(node->condition());
      return true;
    }
    for (Node* value : tested) {
      if (!value->isConstant()) tainted_.push_back(objectBehind(value));
    }
    if (!canMove(node, isSafe, alwaysRuns)) return false;
    // Its own check may have been proven from the counter.
    if (node->op == Op::kLoadElement)
      addCheck({Cond::kBelow, node->input(1), add(Op::kArrayLength, Type::kInt, {node->input(0)})});
    place(node);
    return true;
  }

  bool canMove(const Node* node, bool isSafe, bool alwaysRuns) const {
    if (node->block->frequency <= preheader_->frequency) return false;
    if (node->op == Op::kDiv || node->op == Op::kRem) return isFloating(node->type);
    if (node->has(kPure)) return isSafe || !node->has(kNeedsChecks | kTests);
    if (!node->has(kReads) || !node->has(kNeedsChecks) || !isSafe || (loop_.writes >> node->alias & 1) != 0)
      return false;
    return node->op != Op::kLoadElement || (alwaysRuns && movesChecks_);
  }

  Node* place(Node* node) {
    node->block = preheader_;
    preheader_->nodes.insert(preheader_->nodes.end() - 2, node);
    return node;
  }

  Node* add(Op op, Type type, std::initializer_list<Node*> inputs) { return place(graph_.newNode(op, type, inputs)); }
  Node* widen(Node* value) { return add(Op::kConvert, Type::kLong, {value}); }
  Node* plus(Node* value, int64_t amount) { return add(Op::kAdd, Type::kLong, {value, graph_.longConstant(amount)}); }

  void addCheck(const Condition& condition, TrapReason reason = TrapReason::kPredicate) {
    Node* guard = place(graph_.newTest(Op::kGuard, condition));
    guard->state = entry_->state;
    guard->virtuals = entry_->virtuals;
    guard->reason = reason;
  }

  static bool cannotWrap(const CountedLoop& counted) {
    IntRange limit = counted.limit->range;
    int64_t last = (counted.step > 0 ? limit.high : limit.low) + counted.lastFromLimit();
    return counted.cond != Cond::kNotEqual && fitsInt32(last + counted.step);
  }

  static void boundCounter(const CountedLoop& counted) {
    if (!cannotWrap(counted)) return;
    IntRange start = counted.start()->range;
    counted.counter->range = counted.step > 0 ? IntRange{start.low, INT32_MAX} : IntRange{INT32_MIN, start.high};
  }

  /// Whether `index` is the counter plus values from outside the loop.
  bool followsCounter(const Node* index, const Node* counter) const {
    if (index == counter) return true;
    if (index->op != Op::kAdd && index->op != Op::kSub) return false;
    if (!loop_.defines(index->input(1))) return followsCounter(index->input(0), counter);
    return index->op == Op::kAdd && !loop_.defines(index->input(0)) && followsCounter(index->input(1), counter);
  }

  /// Such an index where the counter has that value, as a long that has not wrapped.
  Node* indexAt(Node* index, const Node* counter, Node* value) {
    if (index == counter) return value;
    if (!loop_.defines(index)) return widen(index);
    return add(index->op, Type::kLong,
               {indexAt(index->input(0), counter, value), indexAt(index->input(1), counter, value)});
  }

  void removeRangeChecks(const CountedLoop& counted) {
    Node* lowest = nullptr;
    Node* highest = nullptr;
    auto replace = [&](const Node* node) {
      if (node->op != Op::kGuard || !followsCounter(node->input(0), counted.counter) || loop_.defines(node->input(1)))
        return false;
      bool checksLength = node->cond == Cond::kBelow || node->cond == Cond::kLess;
      if (!checksLength && !(node->cond == Cond::kGreaterOrEqual && node->input(1)->isConstant(0))) return false;
      if (lowest == nullptr) std::tie(lowest, highest) = checkBounds(counted);
      Node* end = checksLength ? widen(node->input(1)) : graph_.longConstant(INT32_MAX);
      addCheck({Cond::kGreaterOrEqual, indexAt(node->input(0), counted.counter, lowest), graph_.longConstant(0)});
      addCheck({Cond::kLess, indexAt(node->input(0), counted.counter, highest), end});
      return true;
    };
    for (Block* block : loop_.blocks) {
      if (counted.body->dominates(block) && runsInEveryIteration(loop_, block)) std::erase_if(block->nodes, replace);
    }
  }

  /// Makes sure that the counter does not wrap, and gives its lowest and highest value in the body.
  std::pair<Node*, Node*> checkBounds(const CountedLoop& counted) {
    Node* first = widen(counted.start());
    Node* last = plus(widen(counted.limit), counted.lastFromLimit());
    if (counted.cond == Cond::kNotEqual) {
      addCheck({Cond::kLessOrEqual, counted.start(), counted.limit});
    } else if (!cannotWrap(counted)) {
      addCheck({counted.step > 0 ? Cond::kLessOrEqual : Cond::kGreaterOrEqual, plus(last, counted.step),
                graph_.longConstant(counted.step > 0 ? INT32_MAX : INT32_MIN)});
    }
    return counted.step > 0 ? std::pair(first, last) : std::pair(last, first);
  }

  template <typename Test>
  bool anyNode(Test test) const {
    return std::any_of(loop_.blocks.begin(), loop_.blocks.end(),
                       [&](const Block* block) { return std::any_of(block->nodes.begin(), block->nodes.end(), test); });
  }

  bool hasNeedlessPolls() const {
    return anyNode([](const Node* node) { return node->op == Op::kPoll; }) &&
           !anyNode([](const Node* node) { return node->has(kCalls); });
  }

  /// Other threads wait for a loop that has no poll. One that walks an array is usually short; if it turns out not to
  /// be, it is compiled again with its poll.
  bool makeSureItEndsSoon(const CountedLoop& counted) {
    constexpr int64_t kMaxTrips = 1 << 20;
    if (!cannotWrap(counted)) return false;
    IntRange span = counted.start()->range.unite(counted.limit->range);
    if (int64_t{span.high} - span.low <= kMaxTrips) return true;
    auto walksArray = [&](const Node* node) {
      return node->isElementAccess() && followsCounter(node->input(1), counted.counter);
    };
    if (hasTrapped(TrapReason::kLongLoop) || !anyNode(walksArray)) return false;
    Node* start = widen(counted.start());
    Node* limit = widen(counted.limit);
    Node* distance =
        counted.step > 0 ? add(Op::kSub, Type::kLong, {limit, start}) : add(Op::kSub, Type::kLong, {start, limit});
    addCheck({Cond::kLessOrEqual, distance, graph_.longConstant(kMaxTrips * std::abs(int64_t{counted.step}))},
             TrapReason::kLongLoop);
    return true;
  }

  void removePolls() {
    for (Block* block : loop_.blocks)
      std::erase_if(block->nodes, [](const Node* node) { return node->op == Op::kPoll; });
  }

  Graph& graph_;
  Loop& loop_;
  Block* preheader_;
  const Node* entry_;
  bool movesChecks_ = false;
  /// Invariant values that a test which stays in the loop is about.
  Vector<Node*> tainted_;
};

}  // namespace

bool optimizeLoops(Graph& graph) {
  if (graph.loops.empty()) return false;
  for (Loop* loop : graph.loops) LoopOptimizer(graph, *loop).run();
  return simplify(graph);
}

}  // namespace siphon::jit
