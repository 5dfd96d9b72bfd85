// Method entries, invokes and returns. Caller and callee move the first half of the argument registers or all of them,
// whatever the signature: that costs less than finding out which are in use.
#include "vm/code/stubs.h"
#include "vm/interpreter/entries.h"
#include "vm/interpreter/slow_paths.h"
#include "vm/interpreter/x64/interpreter_generator.h"

namespace siphon::interpreter {

using namespace asmjit::x86;

namespace {

constexpr Gpr kReceiver = kArgumentRegisters[0];
constexpr int kFewArguments = InterpreterFrame::kFewArguments;

/// An int is narrowed to a type as ((value & mask) ^ signBit) - signBit.
struct Narrowing {
  uint32_t mask;
  uint32_t signBit;
};

constexpr auto kNarrowings = [] {
  std::array<Narrowing, static_cast<size_t>(BasicType::kInt) + 1> table{};
  table[static_cast<size_t>(BasicType::kBoolean)] = {1, 0};
  table[static_cast<size_t>(BasicType::kByte)] = {0xFF, 0x80};
  table[static_cast<size_t>(BasicType::kChar)] = {0xFFFF, 0};
  table[static_cast<size_t>(BasicType::kShort)] = {0xFFFF, 0x8000};
  table[static_cast<size_t>(BasicType::kInt)] = {0xFFFFFFFF, 0};
  return table;
}();

}  // namespace

/// Checks the stack, and makes a frame of `size` bytes with the arguments as its first locals. Keeps rax and r11.
void InterpreterGenerator::buildFrame(const Gpq& size) {
  mov(r10, rsp);
  sub(r10, size);
  cmp(r10, SIPHON_THREAD_MEMBER(stackLimit));
  jb(outOfLine([this] { jumpToStub(stubs.entryCheckFailed); }));
  mov(rsp, r10);
  mov(SIPHON_FRAME_MEMBER(method), eax);
  static_assert(offsetof(InterpreterFrame, lockCount) == offsetof(InterpreterFrame, size) + 4);
  mov(qword_ptr(rsp, offsetof(InterpreterFrame, size)), size);
  for (int i = 0; i < kFewArguments; i++) mov(local(i), reg64(kArgumentRegisters[i]));

  Label done = newLabel();
  cmp(SIPHON_MEMBER(rax, Method, argumentSlots), kFewArguments);
  ja(outOfLine([this, done] {
    for (int i = kFewArguments; i < kArgumentRegisterCount; i++) mov(local(i), reg64(kArgumentRegisters[i]));
    movzx(ecx, SIPHON_MEMBER(rax, Method, argumentSlots));
    cmp(ecx, kArgumentRegisterCount);
    jbe(done);
    Label next = newLabel();
    bind(next);
    dec(ecx);
    mov(rdx, argumentSlot(rcx));
    mov(local(rcx), rdx);
    cmp(ecx, kArgumentRegisterCount);
    ja(next);
    jmp(done);
  }));
  bind(done);
}

void InterpreterGenerator::popFrame() {
  mov(ecx, SIPHON_FRAME_MEMBER(size));
  add(rsp, rcx);
}

void InterpreterGenerator::emitMethodEntry() {
  beginRoutine("interpreterEntry", &stubs.interpreterEntry);
  mov(r11d, SIPHON_MEMBER(rax, Method, profile));
  mov(r13d, SIPHON_MEMBER(r11, MethodProfile, frameSize));
  buildFrame(r13);
  mov(kPc.r32(), SIPHON_MEMBER(rax, Method, bytecodes));
  imul(kSiteBase, kPc, -4);
  lea(kSiteBase, ptr(kSiteBase, r11, 0, sizeof(MethodProfile)));
  mov(SIPHON_FRAME_MEMBER(siteBase), kSiteBase);
  movzx(ecx, SIPHON_MEMBER(rax, Method, maxLocals));
  lea(kTop, local(rcx));
  lea(kDispatchTable, ptr(dispatchTable_));

  Label locked = newLabel();
  test(SIPHON_MEMBER(rax, Method, accessFlags), classfile::kAccSynchronized);
  jnz(outOfLine([this, locked] {
    mov(edx, SIPHON_MEMBER(rax, Method, holder));
    mov(edx, SIPHON_MEMBER(rdx, Class, mirrorSlot));
    mov(edx, dword_ptr(rdx));
    test(SIPHON_MEMBER(rax, Method, accessFlags), classfile::kAccStatic);
    cmovz(edx, reg32(kReceiver));
    mov(rbx, r11);
    lockIntoFrame();
    mov(r11, rbx);
    jmp(locked);
  }));
  bind(locked);

  inc(SIPHON_MEMBER(r11, MethodProfile, calls));
  sub(SIPHON_MEMBER(r11, MethodProfile, countdown), MethodProfile::kCallWeight);
  js(outOfLine([this] {
    callSlowPath(reportHotMethod);
    dispatch(0);
  }));
  dispatch(0);
}

void InterpreterGenerator::emitNativeEntry() {
  beginRoutine("nativeEntry", &entries.native);
  // A frame for the argument registers, and room for the slots that come in no register.
  constexpr int kSmallest = InterpreterFrame::sizeFor(kArgumentRegisterCount * sizeof(Value));
  movzx(r13d, SIPHON_MEMBER(rax, Method, argumentSlots));
  xor_(r12d, r12d);
  sub(r13d, kArgumentRegisterCount);
  cmovb(r13d, r12d);
  and_(r13d, -2);
  static_assert(kSmallest == InterpreterFrame::sizeFor((kArgumentRegisterCount + 1) * sizeof(Value)));
  lea(r13d, ptr(uint64_t{kSmallest}, r13, 3));
  buildFrame(r13);

  lea(rdi, ptr(rsp, -8));  // Where the call puts its return address.
  mov(SIPHON_THREAD_MEMBER(anchor.returnSlot), rdi);
  mov(rdi, reg64(kThreadRegister));
  lea(rsi, local(0));
  mov(edx, eax);
  call(SIPHON_MEMBER(rax, Method, nativeFunction));
  mov(SIPHON_THREAD_MEMBER(anchor.returnSlot), 0);
  add(rsp, r13);
  jumpIfException(unwind_);
  ret();
}

void InterpreterGenerator::emitInvokes() {
  using enum CallTarget::Kind;
  emitInvoke(Opcode::kInvokevirtual, {kVirtual, kDirect});
  emitInvoke(Opcode::kInvokespecial, {kDirect});
  emitInvoke(Opcode::kInvokeinterface, {kInterface});
  emitInvoke(Opcode::kInvokedynamic, {});

  // Its target is always kStatic, with no appendix.
  beginHandler(Opcode::kInvokestatic);
  loadLinkedSite(eax);
  mov(eax, SIPHON_MEMBER(rax, CallTarget, method));
  mov(edx, SIPHON_MEMBER(rax, Method, holder));
  ensureInitialized(rdx);
  mov(eax, SIPHON_SITE_MEMBER(CallSite, target));
  passArguments();
  mov(eax, SIPHON_MEMBER(rax, CallTarget, method));
  callMethod();
  continueAfterInvoke(info().length);

  beginRoutine("afterShortInvoke", &entries.afterShortInvoke);
  continueAfterInvoke(classfile::opcodeInfo(Opcode::kInvokevirtual).length);
  beginRoutine("afterLongInvoke", &entries.afterLongInvoke);
  continueAfterInvoke(classfile::opcodeInfo(Opcode::kInvokeinterface).length);
}

/// Targets of the usual kinds are called here, and all else through Stubs::invokeTarget.
void InterpreterGenerator::emitInvoke(Opcode opcode, std::initializer_list<CallTarget::Kind> usualKinds) {
  beginHandler(opcode);
  loadLinkedSite(eax);
  passArguments();
  Mem targetKind = SIPHON_MEMBER(rax, CallTarget, kind);
  Label general = newLabel();
  for (CallTarget::Kind kind : usualKinds) {
    Label next = newLabel();
    cmp(targetKind, kind);
    jne(next);
    selectMethod(kind, general);
    callMethod();
    continueAfterInvoke(info().length);
    bind(next);
  }
  if (usualKinds.size() > 0) {
    cmp(targetKind, CallTarget::Kind::kVirtual);
    jb(general);
    throwIfNull(reg32(kReceiver));
    loadClass(Gpr::kR11, kReceiver);
    recordClass(r11d, offsetof(CallSite, receivers));
  }
  bind(general);
  callStub(stubs.invokeTarget);
  continueAfterInvoke(info().length);
}

/// Pops the arguments of the CallTarget in rax into their registers, and saves the state.
void InterpreterGenerator::passArguments() {
  movzx(ecx, SIPHON_MEMBER(rax, CallTarget, argumentSlots));
  movzx(edx, SIPHON_MEMBER(rax, CallTarget, resultSlots));
  shl(ecx, 3);
  sub(kTop, rcx);
  mov(SIPHON_FRAME_MEMBER(resultSlots), edx);
  saveState();

  Label done = newLabel();
  cmp(ecx, kFewArguments * sizeof(Value));
  ja(outOfLine([this, done] {
    for (int i = kFewArguments; i < kArgumentRegisterCount; i++) mov(reg64(kArgumentRegisters[i]), operand(-1 - i));
    shr(ecx, 3);
    cmp(ecx, kArgumentRegisterCount);
    jbe(done);
    Label next = newLabel();
    bind(next);
    dec(ecx);
    mov(rdx, qword_ptr(kTop, rcx, 3));
    mov(argumentSlot(rcx), rdx);
    cmp(ecx, kArgumentRegisterCount);
    ja(next);
    jmp(done);
  }));
  bind(done);
  for (int i = 0; i < kFewArguments; i++) mov(reg64(kArgumentRegisters[i]), operand(-1 - i));
}

/// Replaces the CallTarget in rax by the Method, or leaves it and jumps to `general`.
void InterpreterGenerator::selectMethod(CallTarget::Kind kind, Label general) {
  throwIfNull(reg32(kReceiver));
  if (kind != CallTarget::Kind::kDirect) {
    loadClass(Gpr::kR11, kReceiver);
    recordClass(r11d, offsetof(CallSite, receivers));
  }
  if (kind == CallTarget::Kind::kInterface) {
    mov(r10d, SIPHON_MEMBER(r11, Class, interfaceCacheMask));
    and_(r10d, SIPHON_MEMBER(rax, CallTarget, index));
    add(r10d, SIPHON_MEMBER(r11, Class, interfaceCache));
    cmp(SIPHON_MEMBER(r10, InterfaceCacheEntry, key), eax);
    jne(general);
    mov(eax, SIPHON_MEMBER(r10, InterfaceCacheEntry, method));
    return;
  }
  cmp(SIPHON_MEMBER(rax, CallTarget, interface), 0);
  jne(general);
  if (kind == CallTarget::Kind::kVirtual) {
    mov(eax, SIPHON_MEMBER(rax, CallTarget, index));
    mov(eax, dword_ptr(r11, rax, 2, sizeof(Class)));
  } else {
    mov(eax, SIPHON_MEMBER(rax, CallTarget, method));
  }
}

void InterpreterGenerator::continueAfterInvoke(int length) {
  loadState();
  mov(ecx, SIPHON_FRAME_MEMBER(resultSlots));
  mov(operand(-1), rax);
  lea(kTop, ptr(kTop, rcx, 3));
  dispatch(length);
}

void InterpreterGenerator::emitReturns() {
  Label narrowings = beginRoutine("narrowings");
  embed(kNarrowings.data(), sizeof kNarrowings);

  for (Opcode opcode :
       {Opcode::kIreturn, Opcode::kLreturn, Opcode::kFreturn, Opcode::kDreturn, Opcode::kAreturn, Opcode::kReturn}) {
    beginHandler(opcode);
    cmp(SIPHON_FRAME_MEMBER(lockCount), 0);
    jne(unlockOnReturn_);
    if (info().pops > 0) mov(rax, operand(info().pops - 1));
    if (opcode == Opcode::kIreturn) {
      mov(ecx, SIPHON_FRAME_MEMBER(method));
      movzx(ecx, SIPHON_MEMBER(rcx, Method, returnType));
      lea(rdx, ptr(narrowings));
      and_(eax, dword_ptr(rdx, rcx, 3, offsetof(Narrowing, mask)));
      mov(ecx, dword_ptr(rdx, rcx, 3, offsetof(Narrowing, signBit)));
      xor_(eax, ecx);
      sub(eax, ecx);
    }
    popFrame();
    ret();
  }
}

}  // namespace siphon::interpreter
