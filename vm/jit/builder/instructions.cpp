#include <algorithm>

#include "vm/jit/builder/parser.h"
#include "vm/object/mirror.h"

namespace siphon::jit {
namespace {

/// The order in which families of opcodes list the types.
constexpr Type kNumericTypes[] = {Type::kInt, Type::kLong, Type::kFloat, Type::kDouble};

int distance(Opcode from, Opcode to) { return static_cast<int>(to) - static_cast<int>(from); }
bool isBetween(Opcode opcode, Opcode first, Opcode last) { return opcode >= first && opcode <= last; }

Node* literal(Graph& graph, const Instruction& instruction) {
  Opcode opcode = instruction.opcode();
  if (opcode == Opcode::kAconstNull) return graph.nullConstant();
  if (opcode <= Opcode::kIconst5 || opcode >= Opcode::kBipush) return graph.intConstant(instruction.immediate());
  if (opcode <= Opcode::kLconst1) return graph.longConstant(distance(Opcode::kLconst0, opcode));
  if (opcode <= Opcode::kFconst2) {
    return graph.valueConstant(BasicType::kFloat,
                               Value::ofFloat(static_cast<float>(distance(Opcode::kFconst0, opcode))));
  }
  return graph.valueConstant(BasicType::kDouble, Value::ofDouble(distance(Opcode::kDconst0, opcode)));
}

}  // namespace

void Parser::parseInstruction(const Instruction& instruction) {
  Opcode opcode = instruction.opcode();
  if (instruction.has(classfile::kLoadsLocal)) return push(frame_.slots[instruction.localIndex()]);
  if (instruction.has(classfile::kStoresLocal)) {
    return setLocal(instruction.localIndex(), popTyped(typeOf(instruction.localType())));
  }
  if (instruction.has(classfile::kInvoke)) return invoke(instruction);
  if (instruction.has(classfile::kReturns)) return returnFromMethod();
  if (instruction.has(classfile::kSwitch)) return switchOn(instruction);
  if (instruction.callsSubroutine()) {
    push(graph_.intConstant(instruction.nextBci()));
    return goTo(instruction.branchTarget());
  }
  if (instruction.has(classfile::kBranch)) {
    return instruction.has(classfile::kNoFallThrough) ? goTo(instruction.branchTarget()) : branch(instruction);
  }
  if (isBetween(opcode, Opcode::kAconstNull, Opcode::kSipush)) return push(literal(graph_, instruction));
  if (isBetween(opcode, Opcode::kLdc, Opcode::kLdc2W)) return loadConstant(instruction);
  if (isBetween(opcode, Opcode::kIaload, Opcode::kSastore)) {
    return accessElement(instruction.elementType(), opcode >= Opcode::kIastore);
  }
  if (isBetween(opcode, Opcode::kPop, Opcode::kSwap)) return shuffleStack(opcode);
  if (isBetween(opcode, Opcode::kIadd, Opcode::kLxor)) return arithmetic(opcode);
  if (isBetween(opcode, Opcode::kI2l, Opcode::kI2s)) return convert(opcode);
  if (isBetween(opcode, Opcode::kGetstatic, Opcode::kPutfield)) return accessField(instruction);

  switch (opcode) {
    case Opcode::kNop:
      return;
    case Opcode::kIinc: {
      Node*& local = frame_.slots[instruction.localIndex()];
      local = out_.binary(Op::kAdd, local, instruction.increment());
      return;
    }
    case Opcode::kLcmp:
      return compare(Type::kLong, 0);
    case Opcode::kFcmpl:
    case Opcode::kFcmpg:
      return compare(Type::kFloat, opcode == Opcode::kFcmpl ? -1 : 1);
    case Opcode::kDcmpl:
    case Opcode::kDcmpg:
      return compare(Type::kDouble, opcode == Opcode::kDcmpl ? -1 : 1);
    case Opcode::kNew:
      return newInstance();
    case Opcode::kNewarray:
      return newArray(graph_.classConstant(primitiveArrayClass(instruction.arrayType())), instruction.arrayType());
    case Opcode::kAnewarray:
      if (reachSite()) newArray(classOperand(), BasicType::kReference);
      return;
    case Opcode::kMultianewarray:
      return newMultiArray(instruction.dimensions());
    case Opcode::kCheckcast:
    case Opcode::kInstanceof:
      return testType(opcode == Opcode::kCheckcast);
    case Opcode::kMonitorexit:
      return unlock(pop());
    case Opcode::kArraylength:
    case Opcode::kAthrow:
    case Opcode::kMonitorenter: {
      Node* object = pop();
      checkNotNull(object);
      if (opcode == Opcode::kArraylength) return push(out_.arrayLength(object));
      return opcode == Opcode::kAthrow ? raise(object) : lock(object, instruction.nextBci());
    }
    case Opcode::kRet:
      return returnFromSubroutine(instruction);
    default:
      SIPHON_UNREACHABLE();
  }
}

void Parser::shuffleStack(Opcode opcode) {
  const classfile::OpcodeInfo& info = classfile::opcodeInfo(opcode);
  Node** top = frame_.slots.data() + frame_.top;
  if (opcode == Opcode::kSwap) {
    std::swap(top[-1], top[-2]);
  } else if (int copies = info.pushes - info.pops; copies > 0) {
    std::copy_backward(top - info.pops, top, top + copies);
    std::copy_n(top, copies, top - info.pops);
  }
  frame_.top += info.pushes - info.pops;
}

void Parser::arithmetic(Opcode opcode) {
  constexpr Op kOfAllTypes[] = {Op::kAdd, Op::kSub, Op::kMul, Op::kDiv, Op::kRem, Op::kNeg};
  constexpr Op kOfIntegers[] = {Op::kShl, Op::kShr, Op::kUshr, Op::kAnd, Op::kOr, Op::kXor};
  bool integersOnly = opcode >= Opcode::kIshl;
  int index = distance(integersOnly ? Opcode::kIshl : Opcode::kIadd, opcode);
  Op op = integersOnly ? kOfIntegers[index / 2] : kOfAllTypes[index / 4];
  Type type = kNumericTypes[index % (integersOnly ? 2 : 4)];
  if (op == Op::kNeg) return push(out_.add(op, type, {popTyped(type)}));

  Node* right = popTyped(isBetween(opcode, Opcode::kIshl, Opcode::kLushr) ? Type::kInt : type);
  Node* left = popTyped(type);
  if ((op == Op::kDiv || op == Op::kRem) && !isFloating(type)) {
    check({Cond::kNotEqual, right, graph_.constant(type, 0)}, Failure::kDivisionByZero);
  }
  push(out_.binary(op, left, right));
}

void Parser::convert(Opcode opcode) {
  if (opcode >= Opcode::kI2b) {
    constexpr BasicType kNarrowTypes[] = {BasicType::kByte, BasicType::kChar, BasicType::kShort};
    return push(out_.narrow(pop(), kNarrowTypes[distance(Opcode::kI2b, opcode)]));
  }
  // Each type lists its conversions to the three others.
  int from = distance(Opcode::kI2l, opcode) / 3;
  int to = distance(Opcode::kI2l, opcode) % 3;
  push(out_.convert(popTyped(kNumericTypes[from]), kNumericTypes[to < from ? to : to + 1]));
}

void Parser::compare(Type type, int nanResult) {
  Node* right = popTyped(type);
  Node* node = graph_.newNode(Op::kCompare, Type::kInt, {popTyped(type), right});
  node->immediate = nanResult;
  push(out_.add(node));
}

void Parser::accessElement(BasicType element, bool isStore) {
  Node* value = isStore ? popTyped(typeOf(element)) : nullptr;
  Node* index = pop();
  Node* array = pop();
  checkNotNull(array);
  Node* length = out_.arrayLength(array);
  check({Cond::kBelow, index, length}, Failure::kIndexOutOfBounds, index, length);

  if (isStore && element == BasicType::kReference) checkArrayStore(array, value);
  if (isStore && element == BasicType::kByte) {
    Node* booleans = graph_.classConstant(primitiveArrayClass(BasicType::kBoolean));
    Node* asBoolean = out_.narrow(value, BasicType::kBoolean);
    if (asBoolean != value) value = out_.select({Cond::kEqual, out_.loadClass(array), booleans}, asBoolean, value);
  }
  if (isStore) return out_.storeElement(element, array, index, value);
  push(out_.loadElement(element, array, index));
}

void Parser::checkArrayStore(Node* array, Node* value) {
  if (value->isNull() || (value->op == Op::kLoadElement && value->input(0) == array)) return;
  uint32_t seen = profile_.site<ArrayStoreSite>(bci_).arrayClass;
  if (seen > SeenClasses::kMany && build_.request.speculates && !out_.typeOf(array).isExact &&
      !hasTrapped(TrapReason::kClassCheck)) {
    Node* expected = graph_.classConstant(*Compact<Class>::fromAddress(seen));
    out_.guard({Cond::kEqual, out_.loadClass(array), expected}, stateBefore(), TrapReason::kClassCheck);
  }
  Node* component = out_.loadMetadata(out_.loadClass(array), offsetof(Class, component), BasicType::kInt);
  // Only behind a check that always fails is the operand no array.
  if (component->isConstant(0)) return;
  check({Cond::kNullOrInstance, value, component}, Failure::kArrayStore, value);
}

}  // namespace siphon::jit
