// The type rules of the instructions that name a field or a method.
#include <algorithm>

#include "formats/classfile/verifier/method_verifier.h"

namespace siphon::classfile::verifier {

using enum Opcode;

void MethodVerifier::checkFieldAccess(const Instruction& instruction) {
  const uint16_t index = instruction.poolIndex();
  if (!requireConstant(index, pool_.tag(index) == Tag::kFieldref)) return;
  const MemberRef field = pool_.memberRef(index);
  const Type type = types_.ofFieldDescriptor(field.descriptorIndex);
  const Opcode opcode = instruction.opcode();
  if (opcode == kGetstatic) return push(type);
  if (opcode == kPutstatic) {
    popSlots(type);
    return;
  }

  const Type owner = types_.ofClassConstant(field.classIndex);
  if (types_.isArray(owner)) {
    return reject({fmt::format("Invalid type: {} (constant pool {})", types_.describe(owner), index)},
                  fmt::format("Expecting reference to class in class {} at constant pool index {}",
                              dottedName(file_.name()), index));
  }
  if (opcode == kGetfield) {
    checkProtected(field, pop(owner), opcode);
    return push(type);
  }
  popSlots(type);
  Type receiver = popSlot(kTop);
  // A constructor may set its class's own fields before it calls another.
  if (receiver == kUninitializedThis && owner == types_.current() && declaresField(field)) receiver = owner;
  if (!isAssignable(receiver, owner)) {
    rejectPoppedIn(opcode, fmt::format("{} (constant pool {})", types_.describe(owner), index));
  }
  checkProtected(field, receiver, opcode);
}

bool MethodVerifier::declaresField(const MemberRef& field) const {
  return std::any_of(file_.fields.begin(), file_.fields.end(), [&](const Member& declared) {
    return file_.nameOf(declared) == field.name && file_.descriptorOf(declared) == field.descriptor;
  });
}

void MethodVerifier::checkProtected(const MemberRef& member, Type receiver, Opcode opcode) {
  if (failed() || types_.passesProtectedCheck(member, receiver)) return;
  rejectPopped(types_.describe(types_.current()),
               opcode == kInvokespecial ? "Bad access to protected <init> method"
                                        : fmt::format("Bad access to protected data in {}", mnemonic(opcode)));
}

void MethodVerifier::checkInvoke(const Instruction& instruction) {
  if (!requireMethodConstant(instruction)) return;
  const Opcode opcode = instruction.opcode();
  const uint16_t index = instruction.poolIndex();
  const NameAndType method = pool_.nameAndType(pool_.secondIndex(index));
  const Signature signature = types_.ofMethodDescriptor(method.descriptorIndex);
  checkInvokeOperands(instruction, signature);

  const bool hasReceiver = opcode != kInvokestatic && opcode != kInvokedynamic;
  const Type owner = hasReceiver ? types_.ofClassConstant(pool_.firstIndex(index)) : kTop;
  const bool constructs = opcode == kInvokespecial && method.name == "<init>";
  if (!constructs && method.name.starts_with('<')) return rejectCode("Illegal call to internal method");
  if (!constructs && opcode == kInvokespecial) checkSpecialTarget(index, owner);

  for (size_t i = signature.parameters.size(); i > 0; i--) popSlot(signature.parameters[i - 1]);
  if (constructs) {
    checkConstructorCall(pool_.memberRef(index), owner);
  } else if (opcode == kInvokevirtual) {
    checkProtected(pool_.memberRef(index), pop(owner), opcode);
  } else if (hasReceiver) {
    pop(opcode == kInvokespecial ? types_.current() : owner);
  }
  if (signature.result != kTop) push(signature.result);
}

bool MethodVerifier::requireMethodConstant(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode();
  const Tag tag = pool_.tag(instruction.poolIndex());
  bool suitable = tag == Tag::kMethodref;
  if (opcode == kInvokedynamic) {
    suitable = tag == Tag::kInvokeDynamic;
  } else if (opcode == kInvokeinterface) {
    suitable = tag == Tag::kInterfaceMethodref;
  } else if (opcode != kInvokevirtual && file_.majorVersion >= majorVersionOf(8)) {
    suitable |= tag == Tag::kInterfaceMethodref;
  }
  return requireConstant(instruction.poolIndex(), suitable);
}

void MethodVerifier::checkInvokeOperands(const Instruction& instruction, const Signature& signature) {
  if (instruction.opcode() == kInvokeinterface) {
    if (static_cast<size_t>(instruction.interfaceCount()) != signature.parameters.size() + 1) {
      rejectCode("Inconsistent args count operand in invokeinterface");
    }
    if (instruction.address()[4] != 0) rejectCode("Fourth operand byte of invokeinterface must be zero");
  } else if (instruction.opcode() == kInvokedynamic && readU2(instruction.address() + 3) != 0) {
    rejectCode("Third and fourth operand bytes of invokedynamic must be zero");
  }
}

/// invokespecial reaches only the current class, its superclasses and its direct superinterfaces.
void MethodVerifier::checkSpecialTarget(uint16_t index, Type owner) {
  if (owner == types_.current() || types_.nameOf(owner) == file_.superName()) return;
  for (const uint16_t direct : file_.interfaces) {
    if (types_.ofClassConstant(direct) == owner) return;
  }
  if (!isAssignable(types_.current(), owner)) {
    rejectCode("Bad invokespecial instruction: current class isn't assignable to reference class.");
  } else if (pool_.tag(index) == Tag::kInterfaceMethodref) {
    rejectCode("Bad invokespecial instruction: interface method reference is in an indirect superinterface.");
  }
}

void MethodVerifier::checkConstructorCall(const MemberRef& constructor, Type owner) {
  const auto rejectOwner = [&](Type expected, const char* message) {
    reject({fmt::format("Type {} is not assignable to {}", types_.describe(owner), types_.describe(expected))},
           message);
  };
  const Type receiver = pop(kAnyReference);
  Type initialized = types_.current();
  if (receiver == kUninitializedThis) {
    if (owner != initialized && constructor.className != file_.superName()) {
      rejectOwner(initialized, "Bad <init> method call");
    }
  } else if (receiver.kind() == Type::Kind::kUninitialized) {
    initialized = classOperand(Instruction(code_.code, static_cast<int>(receiver.payload())));
    if (owner != initialized) rejectOwner(initialized, "Call to wrong <init> method");
    checkProtected(constructor, initialized, kInvokespecial);
  } else {
    return rejectPopped("", "Bad operand type when invoking <init>");
  }

  // A handler has to suit the locals both before the call, here, and after it, in checkCode.
  checkHandlers(thisUninitialized_ || receiver == kUninitializedThis);
  std::replace(locals_.begin(), locals_.begin() + static_cast<ptrdiff_t>(localsSize_), receiver, initialized);
  std::replace(stack_.begin(), stack_.begin() + static_cast<ptrdiff_t>(stackSize_), receiver, initialized);
  if (receiver == kUninitializedThis) thisUninitialized_ = false;
  localsVersion_++;
}

}  // namespace siphon::classfile::verifier
