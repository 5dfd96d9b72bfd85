// Branches, switches, subroutines and athrow.
#include "vm/interpreter/slow_paths.h"
#include "vm/interpreter/x64/interpreter_generator.h"

namespace siphon::interpreter {

using namespace asmjit::x86;

/// Into eax.
void InterpreterGenerator::loadBranchOffset() {
  mov(eax, dword_ptr(kPc, 1));
  bswap(eax);
  if (info().format == classfile::OperandFormat::kBranch2) sar(eax, 16);
}

/// By eax. A jump back counts towards compilation, and polls.
void InterpreterGenerator::jumpByOffset() {
  add(kPc.r32(), eax);
  test(eax, eax);
  jle(outOfLine([this] {
    mov(eax, SIPHON_FRAME_MEMBER(method));
    mov(eax, SIPHON_MEMBER(rax, Method, profile));
    sub(SIPHON_MEMBER(rax, MethodProfile, countdown), 1);
    js(hotLoop_);
    jumpIfPollNeeded(poll_);
    dispatch(0);
  }));
  dispatch(0);
}

/// Saturates. Uses edx.
void InterpreterGenerator::countEvent(const Mem& counter) {
  mov(edx, counter);
  add(edx, 1);
  sbb(edx, 0);
  mov(counter, edx);
}

void InterpreterGenerator::emitHotLoop() {
  hotLoop_ = beginRoutine("hotLoop");
  callSlowPath(reportHotLoop);
  test(rax, rax);
  jz(outOfLine([this] { dispatch(0); }));
  popFrame();
  mov(reg64(kArgumentRegisters[0]), rdx);
  jmp(rax);
}

void InterpreterGenerator::emitBranches() {
  constexpr CondCode kConditions[] = {CondCode::kE,  CondCode::kNE, CondCode::kL,
                                      CondCode::kGE, CondCode::kG,  CondCode::kLE};
  for (int i = 0; i < std::ssize(kConditions); i++) {
    emitConditionalBranch(nth(Opcode::kIfeq, i), kConditions[i]);
    emitConditionalBranch(nth(Opcode::kIfIcmpeq, i), kConditions[i]);
  }
  for (Opcode ifEqual : {Opcode::kIfAcmpeq, Opcode::kIfnull}) {
    emitConditionalBranch(ifEqual, CondCode::kE);
    emitConditionalBranch(nth(ifEqual, 1), CondCode::kNE);
  }
  for (Opcode opcode : {Opcode::kGoto, Opcode::kGotoW}) {
    beginHandler(opcode);
    loadBranchOffset();
    jumpByOffset();
  }

  beginHandler(Opcode::kAthrow);
  mov(eax, operand(0, 4));
  throwIfNull(eax);
  mov(SIPHON_THREAD_MEMBER(pendingException), eax);
  saveState();
  call(unwind_);
}

void InterpreterGenerator::emitConditionalBranch(Opcode opcode, CondCode condition) {
  beginHandler(opcode);
  mov(eax, operand(info().pops - 1, 4));
  if (info().pops == 2) mov(ecx, operand(0, 4));
  moveTop(-info().pops);
  info().pops == 2 ? cmp(eax, ecx) : test(eax, eax);
  Label taken = newLabel();
  short_().j(condition, taken);
  countEvent(SIPHON_SITE_MEMBER(BranchSite, notTaken));
  finish(0);
  bind(taken);
  countEvent(SIPHON_SITE_MEMBER(BranchSite, taken));
  loadBranchOffset();
  jumpByOffset();
}

void InterpreterGenerator::emitSwitches() {
  // Leaves the key in edi, and in rsi the address of the default's offset, which is aligned within the method.
  auto begin = [this](Opcode opcode) {
    beginHandler(opcode);
    mov(edi, operand(0, 4));
    moveTop(-1);
    mov(eax, SIPHON_FRAME_MEMBER(method));
    mov(eax, SIPHON_MEMBER(rax, Method, bytecodes));
    lea(esi, ptr(kPc, 4));
    sub(esi, eax);
    and_(esi, -4);
    add(esi, eax);
  };
  auto loadBigEndian = [this](const Gpd& result, const Mem& word) {
    mov(result, word);
    bswap(result);
  };
  auto jumpByOffsetAt = [&](const Gpq& address) {
    countEvent(dword_ptr(kSiteBase, address, 2));
    loadBigEndian(eax, dword_ptr(address));
    jumpByOffset();
  };

  begin(Opcode::kTableswitch);
  loadBigEndian(eax, dword_ptr(rsi, 4));
  loadBigEndian(ecx, dword_ptr(rsi, 8));
  sub(edi, eax);
  sub(ecx, eax);
  lea(rax, ptr(rsi, rdi, 2, 12));
  cmp(edi, ecx);
  cmovbe(rsi, rax);
  jumpByOffsetAt(rsi);

  // Searches the pairs from r8 up to r9.
  begin(Opcode::kLookupswitch);
  Label search = newLabel();
  Label done = newLabel();
  xor_(r8d, r8d);
  loadBigEndian(r9d, dword_ptr(rsi, 4));
  bind(search);
  cmp(r8d, r9d);
  jae(done);
  lea(ecx, ptr(r8, r9));
  shr(ecx, 1);
  lea(edx, ptr(rcx, 1));
  loadBigEndian(eax, dword_ptr(rsi, rcx, 3, 8));
  cmp(edi, eax);
  cmovg(r8d, edx);
  cmovl(r9d, ecx);
  jne(search);
  lea(rsi, ptr(rsi, rcx, 3, 12));
  bind(done);
  jumpByOffsetAt(rsi);
}

/// A return address is a bci.
void InterpreterGenerator::emitSubroutines() {
  for (Opcode opcode : {Opcode::kJsr, Opcode::kJsrW}) {
    beginHandler(opcode);
    mov(ecx, SIPHON_FRAME_MEMBER(method));
    lea(eax, ptr(kPc, info().length));
    sub(eax, SIPHON_MEMBER(rcx, Method, bytecodes));
    mov(operand(-1), rax);
    moveTop(1);
    loadBranchOffset();
    add(kPc.r32(), eax);
    dispatch(0);
  }

  beginHandler(Opcode::kRet);
  movzx(ecx, byte_ptr(kPc, 1));
  jumpToLocalAddress();
}

/// The index of the local is in rcx.
void InterpreterGenerator::jumpToLocalAddress() {
  mov(eax, SIPHON_FRAME_MEMBER(method));
  mov(kPc.r32(), SIPHON_MEMBER(rax, Method, bytecodes));
  add(kPc, local(rcx));
  dispatch(0);
}

}  // namespace siphon::interpreter
