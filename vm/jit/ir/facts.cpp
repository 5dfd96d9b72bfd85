#include "vm/jit/ir/facts.h"

#include <algorithm>

#include "vm/jit/queries.h"
#include "vm/object/mirror.h"

namespace siphon::jit {
namespace {

/// Two integers relate in one of five ways. A set of those stands for a comparison, and for what is known of them.
using Outcomes = uint8_t;
constexpr Outcomes kSame = 1;
constexpr Outcomes kLessAndBelow = 2;
constexpr Outcomes kLessAndAbove = 4;
constexpr Outcomes kGreaterAndBelow = 8;
constexpr Outcomes kGreaterAndAbove = 16;
constexpr Outcomes kAnyOutcome = 31;

Outcomes outcomesOf(Cond cond) {
  constexpr Outcomes kOfPair[] = {kSame, kLessAndBelow | kLessAndAbove, kGreaterAndBelow | kGreaterAndAbove,
                                  kLessAndBelow | kGreaterAndBelow, kLessAndAbove | kGreaterAndAbove};
  Outcomes outcomes = kOfPair[static_cast<int>(cond) / 2];
  return isNegation(cond) ? outcomes ^ kAnyOutcome : outcomes;
}

Outcomes outcomesOf(Bounds left, Bounds right) {
  auto ofSameSign = [](Bounds a, Bounds b) -> Outcomes {
    if (a.low > a.high || b.low > b.high) return 0;
    return (a.low <= b.high && b.low <= a.high ? kSame : 0) | (a.low < b.high ? kLessAndBelow : 0) |
           (a.high > b.low ? kGreaterAndAbove : 0);
  };
  auto negative = [](Bounds bounds) { return Bounds{bounds.low, std::min<int64_t>(bounds.high, -1)}; };
  auto natural = [](Bounds bounds) { return Bounds{std::max<int64_t>(bounds.low, 0), bounds.high}; };
  return ofSameSign(negative(left), negative(right)) | ofSameSign(natural(left), natural(right)) |
         (left.low < 0 && right.high >= 0 ? kLessAndAbove : 0) |
         (left.high >= 0 && right.low < 0 ? kGreaterAndBelow : 0);
}

bool compare(Cond cond, int64_t left, int64_t right) {
  return (outcomesOf({left, left}, {right, right}) & outcomesOf(cond)) != 0;
}

/// `Compare(a, b) cond 0`, for a signed `cond`.
Condition compareDirectly(Cond cond, const Node& compare) {
  Node* a = compare.input(0);
  Node* b = compare.input(1);
  if (!isFloating(a->type)) return {cond, a, b};
  if (isNegation(cond)) return compareDirectly(negate(cond), compare).negated();
  if (cond == Cond::kEqual) return {Cond::kFloatEqual, a, b};
  bool nanPasses = (cond == Cond::kLess) == (compare.immediate < 0);
  if (cond == Cond::kLess) std::swap(a, b);
  return nanPasses ? Condition{Cond::kFloatNotGreaterOrEqual, b, a} : Condition{Cond::kFloatGreater, a, b};
}

bool canShareInstances(RefType value, const Class& type) {
  if (value.isExact) return false;
  const Class* first = value.bound;
  const Class* second = &type;
  while (first->isArray() && second->isArray()) {
    first = first->component;
    second = second->component;
  }
  return first->isInterface() || second->isInterface() || second->isSubtypeOf(*first);
}

}  // namespace

template <typename Action>
void Facts::forEachFact(const Node* value, const Block* where, Action action) const {
  // A value that is tested all over a large method must not make each look-up slow.
  constexpr int kMaxExamined = 48;
  const Fact* fact = value->id < factsOfNode_.size() ? factsOfNode_[value->id] : nullptr;
  for (int i = 0; fact != nullptr && i < kMaxExamined; fact = fact->next, i++) {
    if (fact->block->dominates(where)) action(*fact);
  }
}

void Facts::record(const Node* value, Fact fact) {
  if (value->isConstant()) return;
  if (value->id >= factsOfNode_.size()) factsOfNode_.resize(2 * graph_.nodeCount());
  fact.next = factsOfNode_[value->id];
  factsOfNode_[value->id] = make<Fact>(fact);
}

void Facts::assume(const Condition& condition, Block* where) {
  auto [cond, left, right] = condition;
  record(left, {cond, false, right, where, nullptr});
  if (isComparison(cond)) record(right, {mirrored(cond), false, left, where, nullptr});
  if (cond == Cond::kEqual && left->op == Op::kLoadClass && right->isConstant()) {
    record(left->input(0), {cond, true, right, where, nullptr});
  }
}

RefType Facts::typeOf(const Node* reference, const Block* where) const {
  RefType type = reference->refType;
  forEachFact(reference, where, [&](const Fact& fact) {
    if (fact.isExactClass) {
      type = {&fact.other->asClass(), true, true};
    } else if (fact.cond == Cond::kNotEqual && fact.other->isNull()) {
      type.isNonNull = true;
    } else if (fact.cond == Cond::kInstance || fact.cond == Cond::kNullOrInstance) {
      if (fact.other->isConstant()) type = type.intersect(RefType::instanceOf(fact.other->asClass()));
      type.isNonNull |= fact.cond == Cond::kInstance;
    }
  });
  return type;
}

IntRange Facts::rangeOf(const Node* integer, const Block* where) const {
  int64_t low = integer->range.low;
  int64_t high = integer->range.high;
  forEachFact(integer, where, [&](const Fact& fact) {
    if (!isComparison(fact.cond)) return;
    IntRange other = fact.other->range;
    Outcomes outcomes = outcomesOf(fact.cond);
    if (other.low >= 0) outcomes &= ~kGreaterAndBelow;
    int strictness = (outcomes & kSame) == 0 ? 1 : 0;
    if ((outcomes & outcomesOf(Cond::kGreater)) == 0) high = std::min(high, int64_t{other.high} - strictness);
    if ((outcomes & outcomesOf(Cond::kLess)) == 0) low = std::max(low, int64_t{other.low} + strictness);
    if (other.low >= 0 && (outcomes & kLessAndAbove) == 0) low = std::max<int64_t>(low, 0);
  });
  // Only unreachable code has facts that contradict each other.
  return low <= high ? IntRange::between(low, high) : integer->range;
}

/// A long has no range of its own, so this looks a little way into how it was made.
Bounds Facts::boundsOf(const Node* integer, const Block* where, int depth) const {
  constexpr int kMaxDepth = 4;
  if (integer->isConstant()) return {integer->immediate, integer->immediate};
  if (integer->type == Type::kInt) {
    IntRange range = rangeOf(integer, where);
    return {range.low, range.high};
  }
  if (depth == kMaxDepth || !integer->has(kPure) || integer->inputs.empty()) return {};
  const Node* first = integer->input(0);
  const Node* last = integer->inputs.back();
  switch (integer->op) {
    case Op::kConvert:
      return first->type == Type::kInt ? boundsOf(first, where, depth) : Bounds{};
    case Op::kAdd:
    case Op::kSub:
    case Op::kMul:
      return exactBounds(integer->op, first, last, where, depth + 1).value_or(Bounds{});
    case Op::kAnd:
      return last->isConstant() && last->immediate >= 0 ? Bounds{0, last->immediate} : Bounds{};
    default:
      return {};
  }
}

std::optional<Bounds> Facts::exactBounds(Op op, const Node* left, const Node* right, const Block* where,
                                         int depth) const {
  Bounds a = boundsOf(left, where, depth);
  Bounds b = boundsOf(right, where, depth);
  auto apply = [op](__int128_t x, __int128_t y) { return op == Op::kAdd ? x + y : op == Op::kSub ? x - y : x * y; };
  auto [low, high] =
      std::minmax({apply(a.low, b.low), apply(a.low, b.high), apply(a.high, b.low), apply(a.high, b.high)});
  int64_t limit = isWide(left->type) ? INT64_MAX : INT32_MAX;
  if (low < ~limit || high > limit) return std::nullopt;
  return Bounds{static_cast<int64_t>(low), static_cast<int64_t>(high)};
}

void Facts::canonicalize(Condition& condition) const {
  if (!isComparison(condition.cond)) return;
  if (condition.left->isConstant()) condition = {mirrored(condition.cond), condition.right, condition.left};
  auto [cond, left, right] = condition;
  if (left->op == Op::kSelect && right->isConstant() && left->input(2)->isConstant() && left->input(3)->isConstant()) {
    bool ifTrue = compare(cond, left->input(2)->immediate, right->immediate);
    if (ifTrue != compare(cond, left->input(3)->immediate, right->immediate)) {
      condition = ifTrue ? left->condition() : left->condition().negated();
    }
  } else if (left->op == Op::kCompare && right->isConstant(0) && cond <= Cond::kLessOrEqual) {
    condition = compareDirectly(cond, *left);
    canonicalize(condition);
  } else if (left->op == Op::kLoadMirror && right->op == Op::kLoadMirror) {
    condition = {cond, left->input(0), right->input(0)};
  } else if (left->op == Op::kLoadMirror && right->isConstant() && right->refType.bound == known(KnownClass::kClass)) {
    condition = {cond, left->input(0), graph_.classConstant(*classOfMirror(graph_.queries.objectOf(right)))};
  }
}

std::optional<bool> Facts::evaluate(Condition& condition, const Block* where) const {
  canonicalize(condition);
  if (isComparison(condition.cond)) return evaluateComparison(condition, where);
  if (std::optional<Op> op = checkedOp(condition.cond);
      op && exactBounds(*op, condition.left, condition.right, where, 0))
    return !isNegation(condition.cond);
  std::optional<bool> known;
  forEachFact(condition.left, where, [&](const Fact& fact) {
    if (fact.other != condition.right || fact.isExactClass) return;
    if (fact.cond == condition.cond || fact.cond == negate(condition.cond)) known = fact.cond == condition.cond;
    if (fact.cond == Cond::kInstance && condition.cond == Cond::kNullOrInstance) known = true;
  });
  return known || !isTypeTest(condition.cond) ? known : evaluateTypeTest(condition, where);
}

std::optional<bool> Facts::evaluateComparison(const Condition& condition, const Block* where) const {
  auto [cond, left, right] = condition;
  auto bounds = [&](const Node* value) {
    if (value->type != Type::kRef || value->isConstant()) return boundsOf(value, where);
    return Bounds{typeOf(value, where).isNonNull ? 1 : 0, INT64_MAX};
  };
  Outcomes possible = left == right ? kSame : outcomesOf(bounds(left), bounds(right));
  forEachFact(left, where, [&](const Fact& fact) {
    if (fact.other == condition.right && isComparison(fact.cond) && !fact.isExactClass)
      possible &= outcomesOf(fact.cond);
  });
  if (left->op == Op::kAdd && left->input(0) == right && left->input(1)->isConstant() &&
      exactBounds(Op::kAdd, right, left->input(1), where, 0)) {
    possible &= outcomesOf(left->input(1)->immediate < 0 ? Cond::kLess : Cond::kGreaterOrEqual);
  }
  // An object that this method allocates is none that existed before.
  auto isOld = [](const Node* value) { return value->isConstant() || value->op == Op::kParameter; };
  if (left != right &&
      ((left->isAllocation() && (right->isAllocation() || isOld(right))) || (right->isAllocation() && isOld(left)))) {
    possible &= ~kSame;
  }
  if ((possible & ~outcomesOf(cond)) == 0) return true;
  if ((possible & outcomesOf(cond)) == 0) return false;
  return std::nullopt;
}

std::optional<bool> Facts::evaluateTypeTest(Condition& condition, const Block* where) const {
  auto [cond, left, right] = condition;
  bool negated = isNegation(cond);
  if (cond == Cond::kSubtype || cond == Cond::kNotSubtype) {
    if (left == right) return !negated;
    if (!left->isConstant() || !right->isConstant()) return std::nullopt;
    return left->asClass().isSubtypeOf(right->asClass()) != negated;
  }
  bool nullPasses = (negated ? negate(cond) : cond) == Cond::kNullOrInstance;
  if (left->isNull()) return nullPasses != negated;
  if (!right->isConstant()) return std::nullopt;

  RefType type = typeOf(left, where);
  const Class& wanted = right->asClass();
  bool objectPasses =
      &wanted == known(KnownClass::kObject) || (type.bound != nullptr && type.bound->isSubtypeOf(wanted));
  if (!objectPasses && (type.bound == nullptr || canShareInstances(type, wanted))) return std::nullopt;
  if (objectPasses == nullPasses) return objectPasses != negated;
  condition = {objectPasses != negated ? Cond::kNotEqual : Cond::kEqual, left, graph_.nullConstant()};
  return evaluateComparison(condition, where);
}

}  // namespace siphon::jit
