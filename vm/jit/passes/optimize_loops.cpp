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
    carryFields();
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

  /// The loop's only store to that field, if each iteration makes it after the load, to the same object; or null.
  const Node* storeThatFollows(const Node* load) const {
    const Node* found = nullptr;
    bool isAfterLoad = false;
    for (const Block* block : loop_.blocks) {
      for (const Node* node : block->nodes) {
        isAfterLoad |= node == load;
        if (node->op != Op::kStoreField || node->subject != load->subject) continue;
        if (found != nullptr || !isAfterLoad) return nullptr;
        found = node;
      }
    }
    return found != nullptr && found->input(0) == load->input(0) && runsInEveryIteration(loop_, found->block) ? found
                                                                                                              : nullptr;
  }

  /// Hands what one iteration stores in a field to the next in a register. The store stays.
  void carryFields() {
    if (!loop_.isInnermost || loop_.writes == ~uint64_t{0}) return;
    bool changed = false;
    for (Block* block : loop_.blocks) {
      for (Node* load : block->nodes) {
        if (load->op != Op::kLoadField || loop_.defines(load->input(0)) || isTainted(load->input(0))) continue;
        const Node* store = classfile::stackType(load->access) == load->access ? storeThatFollows(load) : nullptr;
        if (store == nullptr) continue;
        Node* first = add(Op::kLoadField, load->type, {load->input(0)});
        first->setField(load->subjectAs<Field>());
        Vector<Node*> values(loop_.header->predecessors.size(), store->input(1));
        values[0] = first;
        load->replacement = graph_.newPhi(loop_.header, load->type, values);
        load->replacement->refType = first->refType = load->refType;
        changed = true;
      }
    }
    if (changed) graph_.applyReplacements();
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

  static int64_t factorOf(const Node* scaling) {
    int64_t amount = scaling->input(1)->immediate;
    return scaling->op == Op::kShl ? int64_t{1} << (amount & 31) : amount;
  }

  /// By how much `index` follows the counter, if it is a small multiple of that plus values from outside the loop; or
  /// 0.
  int64_t scaleOf(const Node* index, const Node* counter) const {
    constexpr int64_t kMaxScale = 1 << 16;
    if (index == counter) return 1;
    int64_t scale = 0;
    if (index->op == Op::kAdd || index->op == Op::kSub) {
      if (!loop_.defines(index->input(1))) return scaleOf(index->input(0), counter);
      if (!loop_.defines(index->input(0))) scale = scaleOf(index->input(1), counter) * (index->op == Op::kSub ? -1 : 1);
    } else if ((index->op == Op::kMul || index->op == Op::kShl) && index->input(1)->isConstant()) {
      scale = scaleOf(index->input(0), counter) * factorOf(index);
    }
    return std::abs(scale) <= kMaxScale ? scale : 0;
  }

  /// Such an index where the counter has that value, as a long that has not wrapped.
  Node* indexAt(Node* index, const Node* counter, Node* value) {
    if (index == counter) return value;
    if (!loop_.defines(index)) return widen(index);
    Node* first = indexAt(index->input(0), counter, value);
    if (index->op == Op::kMul || index->op == Op::kShl)
      return add(Op::kMul, Type::kLong, {first, graph_.longConstant(factorOf(index))});
    return add(index->op, Type::kLong, {first, indexAt(index->input(1), counter, value)});
  }

  void removeRangeChecks(const CountedLoop& counted) {
    Node* lowest = nullptr;
    Node* highest = nullptr;
    auto replace = [&](const Node* node) {
      if (node->op != Op::kGuard || loop_.defines(node->input(1))) return false;
      Node* index = node->input(0);
      int64_t scale = scaleOf(index, counted.counter);
      bool checksLength = node->cond == Cond::kBelow || node->cond == Cond::kLess;
      if (scale == 0 || (!checksLength && !(node->cond == Cond::kGreaterOrEqual && node->input(1)->isConstant())))
        return false;
      if (lowest == nullptr) std::tie(lowest, highest) = checkBounds(counted);
      addCheck({Cond::kGreaterOrEqual, indexAt(index, counted.counter, scale > 0 ? lowest : highest),
                graph_.longConstant(checksLength ? 0 : node->input(1)->immediate)});
      addCheck({Cond::kLess, indexAt(index, counted.counter, scale > 0 ? highest : lowest),
                checksLength ? widen(node->input(1)) : graph_.longConstant(int64_t{INT32_MAX} + 1)});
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
    if (std::abs(int64_t{counted.step}) > 1) {
      // The last value that it really takes. With no iterations, that is still a step before the first.
      Node* step = graph_.longConstant(counted.step);
      Node* trips = add(Op::kDiv, Type::kLong, {plus(add(Op::kSub, Type::kLong, {last, first}), counted.step), step});
      last = add(Op::kAdd, Type::kLong, {first, add(Op::kMul, Type::kLong, {plus(trips, -1), step})});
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
      return node->isElementAccess() && scaleOf(node->input(1), counted.counter) != 0;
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
