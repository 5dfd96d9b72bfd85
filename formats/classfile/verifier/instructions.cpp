// The type rules of the instructions (JVMS 4.10.1.9), other than those that name a field or a method.
#include <algorithm>

#include "formats/classfile/verifier/method_verifier.h"

namespace siphon::classfile::verifier {
namespace {

using enum Opcode;

constexpr size_t kMaxDimensions = 255;

/// The rule of an instruction that takes and leaves fixed types. kTop stands for none.
struct FixedRule {
  Type left;
  Type right;  ///< On top of the stack.
  Type result;
  bool applies = true;
};

constexpr FixedRule fixedRuleOf(Opcode opcode) {
  constexpr std::array kNumbers = {kInt, kLong, kFloat, kDouble};
  const auto in = [opcode](Opcode first, Opcode last) { return opcode >= first && opcode <= last; };
  const auto from = [opcode](Opcode first) { return static_cast<size_t>(opcode) - static_cast<size_t>(first); };

  if (opcode == kNop || opcode == kGoto || opcode == kGotoW) return {};
  if (opcode == kAconstNull) return {kTop, kTop, kNull};
  if (in(kIconstM1, kIconst5) || in(kBipush, kSipush)) return {kTop, kTop, kInt};
  if (in(kLconst0, kLconst1)) return {kTop, kTop, kLong};
  if (in(kFconst0, kFconst2)) return {kTop, kTop, kFloat};
  if (in(kDconst0, kDconst1)) return {kTop, kTop, kDouble};
  if (in(kIadd, kDneg)) {
    const Type number = kNumbers[from(kIadd) % 4];
    return {in(kIneg, kDneg) ? kTop : number, number, number};
  }
  if (in(kIshl, kLxor)) {
    const Type number = kNumbers[from(kIshl) % 2];
    return {number, in(kIshl, kLushr) ? kInt : number, number};
  }
  if (in(kI2l, kD2f)) {
    // Each type in turn, to each of the three others.
    const size_t source = from(kI2l) / 3;
    const size_t target = from(kI2l) % 3;
    return {kTop, kNumbers[source], kNumbers[target < source ? target : target + 1]};
  }
  if (in(kI2b, kI2s)) return {kTop, kInt, kInt};
  if (in(kLcmp, kDcmpg)) {
    const Type number = kNumbers[1 + (from(kLcmp) + 1) / 2];
    return {number, number, kInt};
  }
  if (in(kIfeq, kIfle)) return {kTop, kInt, kTop};
  if (in(kIfIcmpeq, kIfIcmple)) return {kInt, kInt, kTop};
  if (in(kIfAcmpeq, kIfAcmpne)) return {kAnyReference, kAnyReference, kTop};
  if (in(kIfnull, kIfnonnull) || in(kMonitorenter, kMonitorexit)) return {kTop, kAnyReference, kTop};
  if (opcode == kAthrow) return {kTop, kThrowable, kTop};
  return {kTop, kTop, kTop, false};
}

constexpr auto kFixedRules = [] {
  std::array<FixedRule, kOpcodeCount> rules{};
  for (int code = 0; code < kOpcodeCount; code++) rules[code] = fixedRuleOf(static_cast<Opcode>(code));
  return rules;
}();

size_t dimensionsOf(std::string_view name) { return std::min(name.find_first_not_of('['), name.size()); }

}  // namespace

void MethodVerifier::checkInstruction(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode();
  if (const FixedRule& rule = kFixedRules[static_cast<size_t>(opcode)]; rule.applies) {
    if (rule.right != kTop) pop(rule.right);
    if (rule.left != kTop) pop(rule.left);
    if (rule.result != kTop) push(rule.result);
    if (instruction.has(kBranch)) checkJump(instruction.branchTarget());
    return;
  }
  if (instruction.has(kLoadsLocal)) return checkLoad(instruction.localIndex(), typeOf(instruction.localType()));
  if (instruction.has(kInvoke)) return checkInvoke(instruction);
  if (instruction.has(kStoresLocal)) return checkStore(instruction.localIndex(), pop(typeOf(instruction.localType())));
  if (instruction.has(kReturns)) return checkReturn(opcode);
  if (instruction.has(kSwitch)) return checkSwitch(instruction);
  if (opcode >= kGetstatic && opcode <= kPutfield) return checkFieldAccess(instruction);
  if (opcode >= kLdc && opcode <= kLdc2W) return checkConstant(instruction);
  if (opcode >= kIaload && opcode <= kSastore) return checkArrayAccess(instruction);
  if (opcode >= kPop && opcode <= kSwap) return checkShuffle(opcode);
  checkOtherInstruction(instruction);
}

void MethodVerifier::checkOtherInstruction(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode();
  switch (opcode) {
    case kIinc:
      requireLocal(instruction.localIndex(), kInt);
      return;
    case kNew:
      if (const Type type = classOperand(instruction); types_.isArray(type)) {
        reject({fmt::format("Invalid type: {} (constant pool {})", types_.describe(type), instruction.poolIndex())},
               "Illegal new instruction");
      }
      return push(Type(Type::Kind::kUninitialized, bci_));
    case kNewarray:
    case kAnewarray:
    case kMultianewarray:
      return checkNewArray(instruction);
    case kArraylength:
      if (const Type array = pop(kAnyReference); array != kNull && !types_.isArray(array)) rejectPoppedIn(opcode, "");
      return push(kInt);
    case kCheckcast:
    case kInstanceof: {
      const Type type = classOperand(instruction);
      pop(kObject);
      return push(opcode == kCheckcast ? type : kInt);
    }
    default:  // Subroutines, which type checking does not allow.
      rejectCode(instruction.isWide() ? "Bad wide instruction"
                                      : fmt::format("Bad instruction: {:02x}", static_cast<int>(opcode)));
  }
}

bool MethodVerifier::requireLocal(size_t index, Type type) {
  if (type.isLowHalf() ? index + 1 >= localsSize_ : index >= locals_.size()) {
    reject({fmt::format("Local index {} is invalid", index)},
           type.isLowHalf() ? "get long/double overflows locals" : "Local variable table overflow");
    return false;
  }
  // A low half is always followed by its high half.
  if (isAssignable(locals_[index], type)) return true;
  reject({describeMismatch(locals_[index], "locals", index, types_.describe(type)), currentFrame()},
         "Bad local variable type");
  return false;
}

void MethodVerifier::checkLoad(size_t index, Type type) {
  if (requireLocal(index, type)) push(locals_[index]);
}

void MethodVerifier::checkStore(size_t index, Type type) {
  const size_t end = index + (type.isLowHalf() ? 2 : 1);
  if (end > locals_.size())
    return reject({fmt::format("Local index {} is invalid", index)}, "Local variable table overflow");
  // Overwriting one half of a long or double spoils the other.
  if (locals_[index].isHighHalf()) locals_[index - 1] = kTop;
  if (locals_[end - 1].isLowHalf()) locals_[end] = kTop;
  locals_[index] = type;
  if (type.isLowHalf()) locals_[index + 1] = type.highHalf();
  localsSize_ = std::max(localsSize_, end);
  localsVersion_++;
}

void MethodVerifier::checkArrayAccess(const Instruction& instruction) {
  const BasicType element = instruction.elementType();
  const bool ofReferences = element == BasicType::kReference;
  const bool stores = instruction.opcode() >= kIastore;
  if (stores) pop(ofReferences ? kObject : typeOf(element));
  pop(kInt);
  const Type array = pop(kAnyReference);

  const BasicType found = types_.isArray(array) ? basicTypeOf(types_.nameOf(array)[1]) : BasicType::kInvalid;
  if (array != kNull && found != element && !(element == BasicType::kByte && found == BasicType::kBoolean)) {
    const std::string expected = ofReferences ? "reference type" : fmt::format("'[{}'", descriptorChar(element));
    return rejectPoppedIn(instruction.opcode(), element == BasicType::kByte ? "" : expected);
  }
  if (stores) return;
  if (!ofReferences) return push(typeOf(element));
  push(array == kNull ? kNull : types_.componentOf(array));
}

void MethodVerifier::checkShuffle(Opcode opcode) {
  const OpcodeInfo& info = opcodeInfo(opcode);
  // The top group of slots is the one that is dropped, copied or swapped. Neither group may split a long or double.
  int top = info.pushes - info.pops;
  if (top <= 0) top = opcode == kSwap ? 1 : info.pops;
  const int under = info.pops - top;
  for (const int size : {top, under}) {
    if (size == 1) popSlot(kAnyOneSlot);
    if (size != 2) continue;
    const Type upper = popSlot(kTop);
    if (!upper.isOneSlot() && !upper.isHighHalf()) return rejectPoppedIn(opcode, "");
    popSlot(upper.isHighHalf() ? kAnyTwoSlot : kAnyOneSlot);
  }
  if (failed() || info.pushes == 0) return;

  std::array<Type, 4> slots;
  std::copy_n(stack_.begin() + static_cast<ptrdiff_t>(stackSize_), info.pops, slots.begin());
  for (int i = 0; i < info.pushes; i++) pushSlot(slots[(under + i) % info.pops]);
}

void MethodVerifier::checkSwitch(const Instruction& instruction) {
  const bool isTable = instruction.opcode() == kTableswitch;
  for (int at = bci_ + 1; at % 4 != 0 && file_.majorVersion < majorVersionOf(7); at++) {
    if (code_.code[at] != 0) rejectCode("Nonzero padding byte in lookupswitch or tableswitch");
  }
  pop(kInt);
  if (isTable && instruction.switchCount() == 0) rejectCode("low must be less than or equal to high in tableswitch");
  for (int i = 1; i < instruction.switchCount() && !isTable; i++) {
    if (instruction.switchKey(i - 1) >= instruction.switchKey(i)) rejectCode("Bad lookupswitch instruction");
  }
  instruction.forEachBranchTarget([this](int target) { checkJump(target); });
}

void MethodVerifier::checkReturn(Opcode opcode) {
  if (opcode == kReturn) {
    if (returnType_ != kTop) rejectCode("Method expects a return value");
    if (thisUninitialized_ && file_.nameOf(*method_) == "<init>") {
      rejectCode("Constructor must call super() or this() before return");
    }
    return;
  }
  constexpr std::array kResults = {kInt, kLong, kFloat, kDouble, kAnyReference};
  const Type result = popSlots(kResults[static_cast<size_t>(opcode) - static_cast<size_t>(kIreturn)]);
  if (returnType_ == kTop || !isAssignable(result, returnType_)) {
    rejectPopped(types_.describe(returnType_) + " (from method signature)",
                 returnType_ == kTop ? "Method does not expect a return value" : "Bad return type");
  }
}

Type MethodVerifier::typeOfConstant(uint16_t index) {
  switch (pool_.tag(index)) {
    case Tag::kInteger:
      return kInt;
    case Tag::kFloat:
      return kFloat;
    case Tag::kLong:
      return kLong;
    case Tag::kDouble:
      return kDouble;
    case Tag::kString:
      return types_.named("java/lang/String");
    case Tag::kClass:
      return types_.named("java/lang/Class");
    case Tag::kMethodHandle:
      return types_.named("java/lang/invoke/MethodHandle");
    case Tag::kMethodType:
      return types_.named("java/lang/invoke/MethodType");
    case Tag::kDynamic:
      return types_.ofFieldDescriptor(pool_.dynamic(index).descriptorIndex);
    default:
      return kTop;
  }
}

void MethodVerifier::checkConstant(const Instruction& instruction) {
  const Type type = typeOfConstant(instruction.poolIndex());
  const bool fits = instruction.opcode() == kLdc2W ? type.isLowHalf() : type.isOneSlot();
  if (requireConstant(instruction.poolIndex(), fits)) push(type);
}

void MethodVerifier::checkNewArray(const Instruction& instruction) {
  if (instruction.opcode() == kNewarray) {
    if (!isPrimitive(instruction.arrayType())) return rejectCode("Illegal newarray instruction");
    const char component = descriptorChar(instruction.arrayType());
    pop(kInt);
    return push(types_.arrayOf(std::string_view(&component, 1)));
  }
  const Type type = classOperand(instruction);
  const size_t dimensions = dimensionsOf(types_.nameOf(type));
  if (instruction.opcode() == kAnewarray) {
    pop(kInt);
    if (dimensions >= kMaxDimensions) rejectCode("Illegal anewarray instruction, array has more than 255 dimensions");
    return push(types_.arrayOf(type));
  }
  const size_t lengths = instruction.dimensions();
  if (dimensions == 0) rejectCode("Illegal constant pool index in multianewarray instruction");
  if (lengths == 0 || lengths > dimensions) {
    rejectCode(fmt::format("Illegal dimension in multianewarray instruction: {}", lengths));
  }
  for (size_t i = 0; i < lengths; i++) pop(kInt);
  push(type);
}

Type MethodVerifier::classOperand(const Instruction& instruction) {
  const uint16_t index = instruction.poolIndex();
  return requireConstant(index, pool_.tag(index) == Tag::kClass) ? types_.ofClassConstant(index) : kObject;
}

bool MethodVerifier::requireConstant(uint16_t index, bool suitable) {
  if (suitable) return true;
  const bool exists = index != 0 && index < pool_.count();
  reject({fmt::format("Constant pool index {} is invalid", index)},
         fmt::format("Illegal {} {} in class {}", exists ? "type at constant pool entry" : "constant pool index", index,
                     dottedName(file_.name())));
  return false;
}

}  // namespace siphon::classfile::verifier
