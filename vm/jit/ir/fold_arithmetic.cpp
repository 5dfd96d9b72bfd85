#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "vm/jit/ir/writer.h"

// Integers wrap here as they do in Java: the VM is compiled with -fwrapv.
namespace siphon::jit {
namespace {

int widthOf(const Node* node) { return node->type == Type::kLong ? 64 : 32; }

double floatingValue(const Node* constant) {
  return constant->type == Type::kFloat ? std::bit_cast<float>(static_cast<int32_t>(constant->immediate))
                                        : std::bit_cast<double>(constant->immediate);
}

template <typename Number>
Node* floatingConstant(Graph& graph, Type type, Number value) {
  return type == Type::kFloat ? graph.constant(type, std::bit_cast<int32_t>(static_cast<float>(value)))
                              : graph.constant(type, std::bit_cast<int64_t>(static_cast<double>(value)));
}

std::optional<int64_t> computeInteger(const Node* node) {
  int width = widthOf(node->input(0));
  int64_t a = node->input(0)->immediate;
  int64_t b = node->inputs.back()->immediate;
  uint64_t bits = width == 32 ? static_cast<uint32_t>(a) : static_cast<uint64_t>(a);
  switch (node->op) {
    case Op::kAdd:
      return a + b;
    case Op::kSub:
      return a - b;
    case Op::kMul:
      return a * b;
    case Op::kDiv:
      return b == 0 ? std::nullopt : std::optional(b == -1 ? -a : a / b);
    case Op::kRem:
      return b == 0 ? std::nullopt : std::optional(b == -1 ? 0 : a % b);
    case Op::kMin:
      return std::min(a, b);
    case Op::kMax:
      return std::max(a, b);
    case Op::kNeg:
      return -a;
    case Op::kAbs:
      return a < 0 ? -a : a;
    case Op::kAnd:
      return a & b;
    case Op::kOr:
      return a | b;
    case Op::kXor:
      return a ^ b;
    case Op::kShl:
      return bits << (b & (width - 1));
    case Op::kShr:
      return a >> (b & (width - 1));
    case Op::kUshr:
      return bits >> (b & (width - 1));
    case Op::kBitCount:
      return std::popcount(bits);
    case Op::kLeadingZeros:
      return std::countl_zero(bits) - (64 - width);
    case Op::kTrailingZeros:
      return std::min(std::countr_zero(bits), width);
    case Op::kCompare:
      return (a > b ? 1 : 0) - (a < b ? 1 : 0);
    case Op::kConvert:
    case Op::kBitcast:
      return a;
    case Op::kNarrow:
      return node->access == BasicType::kByte   ? static_cast<int8_t>(a)
             : node->access == BasicType::kChar ? static_cast<uint16_t>(a)
                                                : static_cast<int16_t>(a);
    default:
      return std::nullopt;
  }
}

/// A double holds the exact sum, product or quotient of floats closely enough that rounding twice does no harm.
Node* computeFloating(Graph& graph, const Node* node) {
  double a = floatingValue(node->input(0));
  double b = floatingValue(node->inputs.back());
  if (node->op == Op::kBitcast) return graph.constant(node->type, node->input(0)->immediate);
  if (std::isnan(a) || std::isnan(b)) return nullptr;
  switch (node->op) {
    case Op::kAdd:
      return floatingConstant(graph, node->type, a + b);
    case Op::kSub:
      return floatingConstant(graph, node->type, a - b);
    case Op::kMul:
      return floatingConstant(graph, node->type, a * b);
    case Op::kDiv:
      return floatingConstant(graph, node->type, a / b);
    case Op::kNeg:
      return floatingConstant(graph, node->type, -a);
    case Op::kCompare:
      return graph.intConstant((a > b ? 1 : 0) - (a < b ? 1 : 0));
    case Op::kConvert:
      if (isFloating(node->type)) return floatingConstant(graph, node->type, a);
      return std::abs(a) < INT32_MAX ? graph.constant(node->type, static_cast<int64_t>(a)) : nullptr;
    default:
      return nullptr;
  }
}

Node* compute(Graph& graph, const Node* node) {
  if (isFloating(node->input(0)->type)) return computeFloating(graph, node);
  if (node->op == Op::kConvert && isFloating(node->type)) {
    return floatingConstant(graph, node->type, node->input(0)->immediate);
  }
  std::optional<int64_t> value = computeInteger(node);
  return value ? graph.constant(node->type, *value) : nullptr;
}

/// By shifts and a multiplication with the divisor's reciprocal (Granlund and Montgomery). `divisor` is above 1.
Node* divideByConstant(Writer& out, Node* dividend, uint64_t divisor) {
  int width = widthOf(dividend);
  int log = std::bit_width(divisor - 1);
  bool isNatural = width == 32 && out.rangeOf(dividend).low >= 0;
  Node* sign = isNatural ? out.graph.intConstant(0) : out.binary(Op::kShr, dividend, width - 1);
  if (std::has_single_bit(divisor)) {
    Node* rounding = out.binary(Op::kUshr, log == 1 && !isNatural ? dividend : sign, width - log);
    return out.binary(Op::kShr, out.binary(Op::kAdd, dividend, rounding), log);
  }
  auto reciprocal = static_cast<int64_t>((static_cast<__uint128_t>(1) << (width - 1 + log)) / divisor + 1);
  Node* floor = nullptr;
  if (width == 32) {
    Node* product = out.binary(Op::kMul, out.convert(dividend, Type::kLong), reciprocal);
    floor = out.convert(out.binary(Op::kShr, product, 31 + log), Type::kInt);
  } else {
    floor =
        out.binary(Op::kShr, out.binary(Op::kAdd, out.binary(Op::kMulHigh, dividend, reciprocal), dividend), log - 1);
  }
  return out.binary(Op::kSub, floor, sign);
}

Node* foldDivision(Writer& out, const Node* node, Node* dividend, int64_t divisor) {
  if (divisor == 0 || divisor == (node->type == Type::kInt ? INT32_MIN : INT64_MIN)) return nullptr;
  int64_t magnitude = std::abs(divisor);
  bool isNatural = node->type == Type::kInt && out.rangeOf(dividend).low >= 0;
  if (node->op == Op::kRem && isNatural && std::has_single_bit(static_cast<uint64_t>(magnitude))) {
    return out.binary(Op::kAnd, dividend, magnitude - 1);
  }
  Node* quotient = magnitude == 1 ? dividend : divideByConstant(out, dividend, magnitude);
  if (node->op == Op::kRem) return out.binary(Op::kSub, dividend, out.binary(Op::kMul, quotient, magnitude));
  return divisor < 0 ? out.add(Op::kNeg, node->type, {quotient}) : quotient;
}

Node* foldWithConstant(Writer& out, Node* node, Node* value, int64_t constant) {
  bool chains = value->op == node->op && value->input(1)->isConstant();
  switch (node->op) {
    case Op::kSub:
      return out.binary(Op::kAdd, value, -constant);
    case Op::kAdd:
      if (chains) return out.binary(Op::kAdd, value->input(0), value->input(1)->immediate + constant);
      return constant == 0 ? value : nullptr;
    case Op::kMul:
      if (constant == 0) return node->input(1);
      if (!std::has_single_bit(static_cast<uint64_t>(constant))) return nullptr;
      return out.binary(Op::kShl, value, std::countr_zero(static_cast<uint64_t>(constant)));
    case Op::kDiv:
    case Op::kRem:
      return foldDivision(out, node, value, constant);
    case Op::kAnd: {
      if (chains) return out.binary(Op::kAnd, value->input(0), value->input(1)->immediate & constant);
      bool isLowMask = constant > 0 && (constant & (constant + 1)) == 0;
      if (constant == -1 ||
          (node->type == Type::kInt && isLowMask && value->range.isWithin(IntRange::between(0, constant)))) {
        return value;
      }
      return constant == 0 ? node->input(1) : nullptr;
    }
    case Op::kOr:
    case Op::kXor:
      return constant == 0 ? value : nullptr;
    case Op::kShr:
      // One form for both, which narrow lanes of a vector have for a char too.
      if (node->type == Type::kInt && value->range.low >= 0) return out.binary(Op::kUshr, value, constant);
      [[fallthrough]];
    case Op::kShl:
    case Op::kUshr:
      node->inputs[1] = out.graph.intConstant(static_cast<int32_t>(constant & (widthOf(node) - 1)));
      return node->input(1)->isConstant(0) ? value : nullptr;
    default:
      return nullptr;
  }
}

/// `x << n | x >>> (width - n)`
Node* foldRotation(Writer& out, const Node* node) {
  Node* left = node->input(0);
  Node* right = node->input(1);
  if (left->op == Op::kUshr) std::swap(left, right);
  if (left->op != Op::kShl || right->op != Op::kUshr || left->input(0) != right->input(0)) return nullptr;
  if (!left->input(1)->isConstant() || !right->input(1)->isConstant(widthOf(node) - left->input(1)->immediate)) {
    return nullptr;
  }
  Node* rotation = out.graph.newNode(Op::kRotateLeft, node->type, {left->input(0)});
  rotation->immediate = left->input(1)->immediate;
  return out.add(rotation);
}

Node* foldExtreme(const Writer& out, const Node* node) {
  for (size_t side : {0, 1}) {
    Condition wins{node->op == Op::kMin ? Cond::kLessOrEqual : Cond::kGreaterOrEqual, node->input(side),
                   node->input(1 - side)};
    if (out.evaluate(wins).value_or(false)) return node->input(side);
  }
  return nullptr;
}

/// The low half of a long sum needs only those of its terms. That pays if one of them was an int.
Node* foldLowHalf(Writer& out, Node* value) {
  auto wasInt = [](const Node* term) { return term->op == Op::kConvert && term->input(0)->type == Type::kInt; };
  if (wasInt(value)) return value->input(0);
  if ((value->op != Op::kAdd && value->op != Op::kSub) || std::ranges::none_of(value->inputs, wasInt)) return nullptr;
  Node* first = out.convert(value->input(0), Type::kInt);
  return out.binary(value->op, first, out.convert(value->input(1), Type::kInt));
}

/// A double holds a float's square root closely enough that rounding twice does no harm.
Node* foldRootOfFloat(Writer& out, const Node* node) {
  const Node* root = node->input(0);
  if (node->op != Op::kConvert || node->type != Type::kFloat || root->op != Op::kSqrt) return nullptr;
  const Node* widened = root->input(0);
  bool wasFloat = widened->op == Op::kConvert && widened->input(0)->type == Type::kFloat;
  return wasFloat ? out.add(Op::kSqrt, Type::kFloat, {widened->input(0)}) : nullptr;
}

/// The reciprocal of a power of two is exact, if it is in range.
Node* foldFloatingDivision(Writer& out, const Node* node) {
  constexpr double kLimit = 0x1p100;
  double divisor = node->input(1)->isConstant() ? floatingValue(node->input(1)) : 0;
  constexpr int kSignAndExponentBits = 12;
  if (std::bit_cast<uint64_t>(divisor) << kSignAndExponentBits != 0 || std::abs(divisor) > kLimit ||
      std::abs(divisor) < 1 / kLimit)
    return nullptr;
  return out.binary(Op::kMul, node->input(0), floatingConstant(out.graph, node->type, 1 / divisor));
}

Node* foldInteger(Writer& out, Node* node) {
  Node* first = node->input(0);
  if (node->op == Op::kNarrow) return first->range.isWithin(IntRange::of(node->access)) ? first : nullptr;
  if (node->op == Op::kConvert) return node->type == Type::kInt ? foldLowHalf(out, first) : nullptr;
  if (node->op == Op::kAbs) return node->type == Type::kInt && out.rangeOf(first).low >= 0 ? first : nullptr;
  if (node->inputs.size() != 2) return nullptr;
  Node* second = node->input(1);
  if (node->op == Op::kMin || node->op == Op::kMax) return foldExtreme(out, node);
  if (second->isConstant()) return foldWithConstant(out, node, first, second->immediate);
  if (isShift(node->op)) {
    if (first->isConstant(0)) return first;
    // Strings shift by their coder, which has often just been tested.
    if (IntRange count = out.rangeOf(second); count.low == count.high) return out.binary(node->op, first, count.low);
  }
  if (first == second && (node->op == Op::kSub || node->op == Op::kXor)) return out.graph.constant(node->type, 0);
  if (node->op == Op::kSub && first->op == Op::kAdd && first->input(0) == second) return first->input(1);
  return node->op == Op::kOr ? foldRotation(out, node) : nullptr;
}

/// From the inputs' own ranges only, so that it holds wherever the node is moved or reused.
IntRange rangeOfResult(const Node* node) {
  IntRange a = node->input(0)->range;
  IntRange b = node->inputs.back()->range;
  bool byConstant = node->inputs.back()->isConstant();
  switch (node->op) {
    case Op::kAdd:
      return IntRange::between(int64_t{a.low} + b.low, int64_t{a.high} + b.high);
    case Op::kSub:
      return IntRange::between(int64_t{a.low} - b.high, int64_t{a.high} - b.low);
    case Op::kMin:
      return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Op::kMax:
      return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case Op::kAbs:
      return IntRange::between(0, std::max(-int64_t{a.low}, int64_t{a.high}));
    case Op::kAnd:
      if (a.low < 0 && b.low < 0) return {};
      return {0, std::min(a.low >= 0 ? a.high : INT32_MAX, b.low >= 0 ? b.high : INT32_MAX)};
    case Op::kOr:
    case Op::kXor:
      if (a.low < 0 || b.low < 0) return {};
      return IntRange::between(0, (int64_t{1} << std::bit_width(static_cast<uint32_t>(a.high | b.high))) - 1);
    case Op::kShl:
      return byConstant ? IntRange::between(int64_t{a.low} << b.low, int64_t{a.high} << b.low) : IntRange{};
    case Op::kShr:
      return byConstant ? IntRange{a.low >> b.low, a.high >> b.low} : a.unite({0, 0});
    case Op::kUshr:
      if (!byConstant) return a.low >= 0 ? IntRange{0, a.high} : IntRange{};
      return IntRange::between(0, static_cast<uint32_t>(a.low >= 0 ? a.high : -1) >> b.low);
    case Op::kRem:
      return a.low >= 0 ? IntRange{0, a.high} : IntRange{};
    case Op::kNarrow:
      return IntRange::of(node->access);
    case Op::kCompare:
      return {-1, 1};
    case Op::kBitCount:
    case Op::kLeadingZeros:
    case Op::kTrailingZeros:
      return {0, widthOf(node->input(0))};
    default:
      return {};
  }
}

}  // namespace

Node* foldArithmetic(Writer& writer, Node* node) {
  if (!node->has(kPure)) return nullptr;
  auto isConstant = [](const Node* input) { return input->isConstant(); };
  if (std::all_of(node->inputs.begin(), node->inputs.end(), isConstant)) {
    if (Node* value = compute(writer.graph, node)) return value;
  }
  if (node->has(kCommutative) && node->input(0)->isConstant()) std::swap(node->inputs[0], node->inputs[1]);
  if (node->op == Op::kBitcast && node->input(0)->op == Op::kBitcast) return node->input(0)->input(0);
  if (isFloating(node->type))
    return node->op == Op::kDiv ? foldFloatingDivision(writer, node) : foldRootOfFloat(writer, node);
  if (!isFloating(node->input(0)->type)) {
    if (Node* simpler = foldInteger(writer, node)) return simpler;
  }
  if (node->type != Type::kInt) return nullptr;
  node->range = rangeOfResult(node);
  return node->range.low == node->range.high ? writer.graph.intConstant(node->range.low) : nullptr;
}

/// As foldDivision() writes it: `x - ((x + (sign >>> (width - n))) >> n << n)`.
Node* foldForTestOfZero(Writer& writer, Node* value) {
  if (value->op != Op::kSub || value->input(1)->op != Op::kShl || !value->input(1)->input(1)->isConstant())
    return value;
  Node* dividend = value->input(0);
  int64_t bits = value->input(1)->input(1)->immediate;
  auto isShift = [](const Node* node, Op op, int64_t count) {
    return node->op == op && node->input(1)->isConstant(count);
  };
  const Node* quotient = value->input(1)->input(0);
  if (!isShift(quotient, Op::kShr, bits)) return value;
  const Node* sum = quotient->input(0);
  if (sum->op != Op::kAdd || sum->input(0) != dividend || !isShift(sum->input(1), Op::kUshr, widthOf(value) - bits))
    return value;
  // Less than the divisor has been added, so the rounded sum equals the dividend only if that is a multiple.
  return writer.binary(Op::kAnd, dividend, (int64_t{1} << bits) - 1);
}

}  // namespace siphon::jit
