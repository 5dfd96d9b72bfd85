#include "vm/jit/builder/intrinsics.h"
#include "vm/runtime/elementary_functions.h"

namespace siphon::jit {
namespace {

constexpr std::string_view kMath = "java/lang/Math";
constexpr std::string_view kStrictMath = "java/lang/StrictMath";
constexpr std::string_view kInteger = "java/lang/Integer";
constexpr std::string_view kLong = "java/lang/Long";

/// The op, with the row's variant as its immediate.
template <Op kOp>
bool singleOp(IntrinsicCall& call) {
  Type type = typeOf(classfile::MethodDescriptor(call.row.descriptor).returnType());
  Node* node = call.graph.newNode(kOp, type, call.arguments());
  node->immediate = call.row.variant;
  return call.returns(call.out.add(node));
}

template <Op kOp, Cond kFits>
bool exact(IntrinsicCall& call) {
  call.require({kFits, call.argument(0), call.argument(1)});
  return call.returns(call.out.binary(kOp, call.argument(0), call.argument(1)));
}

bool stepExact(IntrinsicCall& call) {
  Node* step = call.graph.constant(call.argument(0)->type, call.row.variant);
  call.require({Cond::kSumFits, call.argument(0), step});
  return call.returns(call.out.binary(Op::kAdd, call.argument(0), step));
}

/// The library's method has this case too, but is too long to inline.
bool square(IntrinsicCall& call) {
  if (!call.argument(1)->isConstant(std::bit_cast<int64_t>(2.0))) return false;
  return call.returns(call.out.binary(Op::kMul, call.argument(0), call.argument(0)));
}

bool elementary(IntrinsicCall& call) {
  if (call.row.name == "pow" && square(call)) return true;
  if (!call.graph.queries.isAvailable(loadElementaryFunctions)) return false;
  Node* base = call.argument(0);
  if (call.row.name == "pow" && call.argument(1)->isConstant(std::bit_cast<int64_t>(0.5)) &&
      call.returnsIf({Cond::kFloatGreater, base, call.graph.constant(Type::kDouble, 0)}, 0.99F,
                     [&] { return call.out.add(Op::kSqrt, Type::kDouble, {base}); }))
    return true;
  return call.returns(
      call.out.callLeaf(Op::kCallPure, elementaryFunctionNamed(call.row.name), Type::kDouble, call.arguments()));
}

/// The library's own C function, which uses neither its JNIEnv nor its class, so results equal the interpreter's.
bool strictMath(IntrinsicCall& call) {
  void* function = routines::findInLibrary<void>("libjava.so", ("Java_java_lang_StrictMath_" + call.row.name).c_str());
  return function != nullptr &&
         call.returns(call.out.callLeaf(Op::kCallPure, function, Type::kDouble, call.arguments()));
}

}  // namespace

void addMathIntrinsics(IntrinsicTable& table) {
  table.insert(table.end(), {
                                {kMath, "sqrt", "(D)D", singleOp<Op::kSqrt>},
                                {kStrictMath, "sqrt", "(D)D", singleOp<Op::kSqrt>},
                                {kMath, "abs", "(D)D", singleOp<Op::kAbs>},
                                {kMath, "abs", "(F)F", singleOp<Op::kAbs>},
                                {kMath, "abs", "(I)I", singleOp<Op::kAbs>},
                                {kMath, "abs", "(J)J", singleOp<Op::kAbs>},
                                {kMath, "fma", "(DDD)D", singleOp<Op::kMultiplyAdd>},
                                {kMath, "fma", "(FFF)F", singleOp<Op::kMultiplyAdd>},
                                {kMath, "multiplyHigh", "(JJ)J", singleOp<Op::kMulHigh>},
                                {kStrictMath, "pow", "(DD)D", square},
                                {kMath, "rint", "(D)D", singleOp<Op::kRound>, static_cast<int>(Rounding::kNearestEven)},
                                {kMath, "floor", "(D)D", singleOp<Op::kRound>, static_cast<int>(Rounding::kDown)},
                                {kMath, "ceil", "(D)D", singleOp<Op::kRound>, static_cast<int>(Rounding::kUp)},
                                {kInteger, "compare", "(II)I", singleOp<Op::kCompare>},
                                {kLong, "compare", "(JJ)I", singleOp<Op::kCompare>},
                                {kInteger, "bitCount", "(I)I", singleOp<Op::kBitCount>},
                                {kLong, "bitCount", "(J)I", singleOp<Op::kBitCount>},
                                {kInteger, "numberOfLeadingZeros", "(I)I", singleOp<Op::kLeadingZeros>},
                                {kLong, "numberOfLeadingZeros", "(J)I", singleOp<Op::kLeadingZeros>},
                                {kInteger, "numberOfTrailingZeros", "(I)I", singleOp<Op::kTrailingZeros>},
                                {kLong, "numberOfTrailingZeros", "(J)I", singleOp<Op::kTrailingZeros>},
                                {kInteger, "reverseBytes", "(I)I", singleOp<Op::kByteSwap>},
                                {kLong, "reverseBytes", "(J)J", singleOp<Op::kByteSwap>},
                                {"java/lang/Float", "floatToRawIntBits", "(F)I", singleOp<Op::kBitcast>},
                                {"java/lang/Float", "intBitsToFloat", "(I)F", singleOp<Op::kBitcast>},
                                {"java/lang/Double", "doubleToRawLongBits", "(D)J", singleOp<Op::kBitcast>},
                                {"java/lang/Double", "longBitsToDouble", "(J)D", singleOp<Op::kBitcast>},
                                {kStrictMath, "atan2", "(DD)D", strictMath},
                            });
  for (const ElementaryMethod& method : elementaryMethods())
    table.push_back({kMath, method.name, method.descriptor, elementary});
  for (const char* descriptor : {"(II)I", "(JJ)J", "(FF)F", "(DD)D"}) {
    table.push_back({kMath, "min", descriptor, singleOp<Op::kMin>});
    table.push_back({kMath, "max", descriptor, singleOp<Op::kMax>});
  }
  for (const char* descriptor : {"(I)I", "(J)J"}) {
    table.push_back({kMath, "incrementExact", descriptor, stepExact, 1});
    table.push_back({kMath, "decrementExact", descriptor, stepExact, -1});
  }
  for (const char* descriptor : {"(II)I", "(JJ)J"}) {
    table.push_back({kMath, "addExact", descriptor, exact<Op::kAdd, Cond::kSumFits>});
    table.push_back({kMath, "subtractExact", descriptor, exact<Op::kSub, Cond::kDifferenceFits>});
    table.push_back({kMath, "multiplyExact", descriptor, exact<Op::kMul, Cond::kProductFits>});
  }
  for (const char* name :
       {"sin", "cos", "tan", "asin", "acos", "atan", "log", "log10", "log1p", "expm1", "sinh", "cosh", "tanh"}) {
    table.push_back({kStrictMath, name, "(D)D", strictMath});
  }
}

}  // namespace siphon::jit
