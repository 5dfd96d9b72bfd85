// Arrays, fields, allocation and type tests.
#include <bit>

#include "vm/interpreter/slow_paths.h"
#include "vm/interpreter/x64/interpreter_generator.h"
#include "vm/object/known.h"

namespace siphon::interpreter {

using namespace asmjit::x86;

namespace {

/// In the order of the array loads, and of the array stores.
constexpr BasicType kElementTypes[] = {BasicType::kInt,       BasicType::kLong, BasicType::kFloat, BasicType::kDouble,
                                       BasicType::kReference, BasicType::kByte, BasicType::kChar,  BasicType::kShort};

/// Widens a field or element to a slot in rax.
void loadValue(MacroAssembler& assembler, BasicType type, Mem source) {
  source.setSize(classfile::sizeInBytes(type));
  if (source.size() == 8) {
    assembler.mov(rax, source);
  } else if (source.size() == 4) {
    assembler.mov(eax, source);
  } else if (type == BasicType::kChar || type == BasicType::kBoolean) {
    assembler.movzx(eax, source);
  } else {
    assembler.movsx(eax, source);
  }
}

/// Stores as much of rax as the type takes.
void storeValue(MacroAssembler& assembler, BasicType type, Mem destination) {
  destination.setSize(classfile::sizeInBytes(type));
  if (type == BasicType::kReference) {
    assembler.storeReference(destination, Gpr::kRax);
    return;
  }
  if (type == BasicType::kBoolean) assembler.and_(eax, 1);
  const Gp parts[] = {al, ax, eax, rax};
  assembler.mov(destination, parts[std::countr_zero(destination.size())]);
}

/// With the object in rdx and the offset in rsi.
Mem fieldAddress() { return ptr(rsi, rdx, kRefShift); }

}  // namespace

/// Leaves the array in edx and the index in ecx. Uses rsi.
Mem InterpreterGenerator::checkedElement(int arrayDepth, int size) {
  mov(edx, operand(arrayDepth, 4));
  mov(ecx, operand(arrayDepth - 1, 4));
  throwIfNull(edx);
  lea(rsi, objectField(Gpr::kRdx, 0, 0));
  cmp(ecx, dword_ptr(rsi, Array::kLengthOffset));
  jae(outOfBounds_);
  return ptr(rsi, rcx, std::countr_zero(static_cast<unsigned>(size)), Array::kDataOffset, size);
}

void InterpreterGenerator::emitArrayLoads() {
  for (int i = 0; i < std::ssize(kElementTypes); i++) {
    beginHandler(nth(Opcode::kIaload, i));
    loadValue(*this, kElementTypes[i], checkedElement(1, classfile::sizeInBytes(kElementTypes[i])));
    mov(operand(1), rax);
    finish();
  }

  beginHandler(Opcode::kArraylength);
  mov(eax, operand(0, 4));
  throwIfNull(eax);
  mov(eax, objectField(Gpr::kRax, Array::kLengthOffset, 4));
  mov(operand(0), rax);
  finish();
}

void InterpreterGenerator::emitArrayStores() {
  for (int i = 0; i < std::ssize(kElementTypes); i++) {
    BasicType type = kElementTypes[i];
    if (type == BasicType::kReference) continue;
    beginHandler(nth(Opcode::kIastore, i));
    Mem element = checkedElement(info().pops - 1, classfile::sizeInBytes(type));
    mov(rax, operand(classfile::slotCount(type) - 1));
    if (type == BasicType::kByte) {
      loadClass(Gpr::kRdx, Gpr::kRdx);
      mov(edi, eax);
      and_(edi, 1);
      cmp(SIPHON_MEMBER(rdx, Class, elementType), BasicType::kBoolean);
      cmove(eax, edi);
    }
    storeValue(*this, type, element);
    finish();
  }
  emitReferenceArrayStore();
}

void InterpreterGenerator::emitReferenceArrayStore() {
  beginHandler(Opcode::kAastore);
  Mem element = checkedElement(2, sizeof(Ref));
  Mem seen = SIPHON_SITE_MEMBER(ArrayStoreSite, arrayClass);
  Label recorded = newLabel();
  loadClass(Gpr::kRdx, Gpr::kRdx);
  cmp(seen, edx);
  jne(outOfLine([=, this] {
    mov(eax, SeenClasses::kMany);
    cmp(seen, eax);
    je(recorded);
    cmovb(eax, edx);
    mov(seen, eax);
    jmp(recorded);
  }));
  bind(recorded);

  Label store = newLabel();
  mov(eax, operand(0, 4));
  test(eax, eax);
  jz(store);
  loadClass(Gpr::kRdi, Gpr::kRax);
  mov(edx, SIPHON_MEMBER(rdx, Class, component));
  jumpUnlessSubtype(Gpr::kRdi, Gpr::kRdx, outOfLine([this] { callSlowPath(raiseArrayStore); }));
  bind(store);
  storeValue(*this, BasicType::kReference, element);
  finish();
}

/// Links the site and initialises the class. Leaves its mirror in edx.
void InterpreterGenerator::loadStaticHolder() {
  loadLinkedSite(ecx);
  mov(edx, SIPHON_SITE_MEMBER(FieldSite, holder));
  ensureInitialized(rdx);
  mov(edx, SIPHON_MEMBER(rdx, Class, mirrorSlot));
  mov(edx, dword_ptr(rdx));
}

/// FieldSite::access is in ecx. Its low five bits index a mask, in which a site that is not linked has no bit.
void InterpreterGenerator::jumpIfFieldType(std::initializer_list<BasicType> types, Label target, bool unless) {
  static_assert(FieldSite::kVolatile == 16 && FieldSite::kTypeMask == 15);
  uint32_t mask = 0;
  for (BasicType type : types) mask |= 0x10001U << static_cast<int>(type);
  moveImmediate(Gpr::kRax, mask);
  bt(eax, ecx);
  unless ? jnc(target) : jc(target);
}

void InterpreterGenerator::emitFieldLoad(Opcode opcode) {
  beginHandler(opcode);
  bool isStatic = opcode == Opcode::kGetstatic;
  if (isStatic) loadStaticHolder();
  auto emitLoad = [this, isStatic](BasicType type) {
    if (!isStatic) {
      mov(edx, operand(0, 4));
      throwIfNull(edx);
    }
    loadValue(*this, type, fieldAddress());
    mov(operand(info().pops - 1), rax);
    finish(classfile::slotCount(type) - info().pops);
  };
  auto emitCase = [this, emitLoad](std::initializer_list<BasicType> types) {
    jumpIfFieldType(types, outOfLine([emitLoad, type = *types.begin()] { emitLoad(type); }));
  };
  mov(ecx, SIPHON_SITE_MEMBER(FieldSite, access));
  mov(esi, ecx);
  shr(esi, FieldSite::kOffsetShift);
  Label others = outOfLine([this, emitCase] {
    emitCase({BasicType::kByte, BasicType::kBoolean});
    emitCase({BasicType::kLong, BasicType::kDouble});
    emitCase({BasicType::kChar});
    emitCase({BasicType::kShort});
    jmp(link_);
  });
  jumpIfFieldType({BasicType::kInt, BasicType::kFloat, BasicType::kReference}, others, true);
  emitLoad(BasicType::kInt);
}

void InterpreterGenerator::emitFieldStore(Opcode opcode) {
  beginHandler(opcode);
  bool isStatic = opcode == Opcode::kPutstatic;
  if (isStatic) loadStaticHolder();
  auto emitStore = [this, isStatic](BasicType type) {
    int slots = classfile::slotCount(type);
    if (!isStatic) {
      mov(edx, operand(slots, 4));
      throwIfNull(edx);
    }
    mov(rax, operand(slots - 1));
    storeValue(*this, type, fieldAddress());
    moveTop(-slots - (isStatic ? 0 : 1));
    test(cl, FieldSite::kVolatile);
    jnz(outOfLine([this] {
      lock().add(dword_ptr(rsp, -8), 0);  // Orders the store before later loads, and is quicker than mfence.
      finish(0);
    }));
    finish(0);
  };
  auto emitCase = [this, emitStore](std::initializer_list<BasicType> types) {
    jumpIfFieldType(types, outOfLine([emitStore, type = *types.begin()] { emitStore(type); }));
  };
  mov(ecx, SIPHON_SITE_MEMBER(FieldSite, access));
  mov(esi, ecx);
  shr(esi, FieldSite::kOffsetShift);
  emitCase({BasicType::kReference});
  Label others = outOfLine([this, emitCase] {
    emitCase({BasicType::kBoolean});
    emitCase({BasicType::kLong, BasicType::kDouble});
    emitCase({BasicType::kByte});
    emitCase({BasicType::kChar, BasicType::kShort});
    jmp(link_);
  });
  jumpIfFieldType({BasicType::kInt, BasicType::kFloat}, others, true);
  emitStore(BasicType::kInt);
}

void InterpreterGenerator::emitAllocations() {
  beginHandler(Opcode::kMultianewarray);
  loadLinkedSite(edx);
  Label slow = newLabel();
  bind(slow);
  callSlowPath(allocateSlowly);
  loadState();
  dispatch(0);

  beginHandler(Opcode::kNew);
  loadLinkedSite(edx);
  ensureInitialized(rdx);
  allocateInstance(Gpr::kRax, Gpr::kRdx, slow);
  mov(operand(-1), rax);
  finish();

  auto emitArray = [this, slow](int elementShift) {
    mov(ecx, operand(0, 4));
    allocateArray(Gpr::kRax, Gpr::kRdx, elementShift, Gpr::kRcx, slow);
    mov(operand(0), rax);
    finish();
  };
  beginHandler(Opcode::kAnewarray);
  loadLinkedSite(edx);
  emitArray(std::countr_zero(sizeof(Ref)));

  beginHandler(Opcode::kNewarray);
  movzx(eax, byte_ptr(kPc, 1));
  mov(rdx, reinterpret_cast<uintptr_t>(primitiveClasses));
  mov(rdx, qword_ptr(rdx, rax, 3));
  mov(edx, SIPHON_MEMBER(rdx, Class, arrayClass));
  for (int elementShift = 1; elementShift <= 3; elementShift++) {
    cmp(SIPHON_MEMBER(rdx, Class, elementShift), elementShift);
    je(outOfLine([=] { emitArray(elementShift); }));
  }
  emitArray(0);
}

void InterpreterGenerator::emitTypeTests() {
  // Falls through if the object is an instance. Null is never a reason to link.
  auto emitTest = [this](Label isNull, Label isNoInstance) {
    mov(eax, operand(0, 4));
    test(eax, eax);
    jz(outOfLine([=, this] {
      mov(siteWord(offsetof(ClassSite, seen.second)), SeenClasses::kMany);
      jmp(isNull);
    }));
    loadLinkedSite(edx);
    loadClass(Gpr::kRax, Gpr::kRax);
    recordClass(eax, offsetof(ClassSite, seen));
    jumpUnlessSubtype(Gpr::kRax, Gpr::kRdx, isNoInstance);
  };

  beginHandler(Opcode::kCheckcast);
  Label passes = newLabel();
  emitTest(passes, outOfLine([this] { callSlowPath(raiseClassCast); }));
  bind(passes);
  finish();

  beginHandler(Opcode::kInstanceof);
  Label no = outOfLine([this] {
    mov(operand(0), 0);
    finish();
  });
  emitTest(no, no);
  mov(operand(0), 1);
  finish();
}

}  // namespace siphon::interpreter
