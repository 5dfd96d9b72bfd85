#include "vm/interpreter/x64/interpreter_generator.h"

#include "vm/base/assert.h"
#include "vm/code/stubs.h"
#include "vm/interpreter/entries.h"
#include "vm/interpreter/slow_paths.h"

namespace siphon::interpreter {

using namespace asmjit::x86;

void InterpreterGenerator::generate() {
  constexpr size_t kTableEntries = 256;
  dispatchTable_ = beginRoutine("dispatchTable");
  embedUInt64(0, kTableEntries);
  Label undefined = beginRoutine("undefinedOpcode");
  ud2();

  emitSharedRoutines();
  emitHotLoop();
  emitUnlockOnReturn();
  emitMethodEntry();
  emitNativeEntry();

  emitConstants();
  emitLocals();
  emitWide();
  emitStackShuffles();
  emitIntegerArithmetic();
  emitFloatArithmetic();
  emitConversions();
  emitComparisons();
  emitBranches();
  emitSwitches();
  emitSubroutines();
  emitArrayLoads();
  emitArrayStores();
  for (Opcode opcode : {Opcode::kGetfield, Opcode::kGetstatic}) emitFieldLoad(opcode);
  for (Opcode opcode : {Opcode::kPutfield, Opcode::kPutstatic}) emitFieldStore(opcode);
  emitAllocations();
  emitTypeTests();
  emitMonitorEnter();
  emitMonitorExit();
  emitInvokes();
  emitReturns();

  uint8_t* code = install(CodeBlob::Kind::kInterpreter);
  auto* table = reinterpret_cast<const void**>(code + offsetOf(dispatchTable_));
  for (size_t i = 0; i < kTableEntries; i++)
    table[i] = code + offsetOf(i < handlers_.size() ? handlers_[i] : undefined);
}

void InterpreterGenerator::beginHandler(Opcode opcode) {
  Label& handler = handlers_[static_cast<size_t>(opcode)];
  SIPHON_ASSERT(!handler.isValid());
  handler = beginRoutine(classfile::mnemonic(opcode));
  opcode_ = opcode;  // Only now: beginRoutine() ends the handler before.
}

void InterpreterGenerator::emitSharedRoutines() {
  unwind_ = beginRoutine("toUnwind");
  jumpToStub(stubs.unwind);

  constexpr int kReturnAddressSize = sizeof(void*);
  slowPath_ = beginRoutine("slowPath");
  saveState(kReturnAddressSize);
  lea(rsi, ptr(rsp, kReturnAddressSize));
  callAnchored(rax);
  jumpIfException(unwind_);
  ret();

  beginRoutine("resume", &entries.resume);
  loadState();
  dispatch(0);

  link_ = beginRoutine("link");
  callSlowPath(linkInstruction);
  dispatch(0);

  poll_ = beginRoutine("poll");
  callSlowPath(pollSafepoint);
  dispatch(0);

  nullPointer_ = throwingRoutine("nullPointer", raiseNullPointer);
  divisionByZero_ = throwingRoutine("divisionByZero", raiseDivisionByZero);
  outOfBounds_ = throwingRoutine("outOfBounds", raiseIndexOutOfBounds);
}

void InterpreterGenerator::dispatch(int distance) {
  movzx(eax, byte_ptr(kPc, distance));
  if (distance != 0) add(kPc, distance);
  jmp(qword_ptr(kDispatchTable, rax, 3));
}

void InterpreterGenerator::moveTop(int slots) {
  if (slots != 0) add(kTop, slots * static_cast<int>(sizeof(Value)));
}

void InterpreterGenerator::finish(int slots) {
  moveTop(slots);
  dispatch(info().length);
}

void InterpreterGenerator::finish() { finish(info().pushes - info().pops); }

/// Uses r10.
void InterpreterGenerator::saveState(int frameOffset) {
  mov(SIPHON_FRAME_MEMBER(pc).cloneAdjusted(frameOffset), kPc.r32());
  lea(r10, ptr(kTop, -frameOffset));
  sub(r10, rsp);
  mov(SIPHON_FRAME_MEMBER(top).cloneAdjusted(frameOffset), r10d);
}

void InterpreterGenerator::loadState() {
  mov(kPc.r32(), SIPHON_FRAME_MEMBER(pc));
  mov(kTop.r32(), SIPHON_FRAME_MEMBER(top));
  mov(kSiteBase, SIPHON_FRAME_MEMBER(siteBase));
  lea(kDispatchTable, ptr(dispatchTable_));
  add(kTop, rsp);
}

void InterpreterGenerator::loadLinkedSite(const Gpd& result) {
  mov(result, siteWord(0));
  test(result, result);
  jz(link_);
}

void InterpreterGenerator::ensureInitialized(const Gpq& type) {
  Label done = newLabel();
  cmp(SIPHON_MEMBER(type, Class, state), ClassState::kInitialized);
  jne(outOfLine([this, type, done] {
    // A static method runs only in the thread that initialises its class, until that is done.
    Label slow = newLabel();
    mov(r10d, SIPHON_FRAME_MEMBER(method));
    cmp(SIPHON_MEMBER(r10, Method, holder), type.r32());
    jne(slow);
    test(SIPHON_MEMBER(r10, Method, accessFlags), classfile::kAccStatic);
    jnz(done);
    bind(slow);
    mov(rbx, type);
    mov(rdx, type);
    callSlowPath(initializeUsedClass);
    mov(type, rbx);
    jmp(done);
  }));
  bind(done);
}

void InterpreterGenerator::recordClass(const Gpd& type, int offset) {
  Mem first = siteWord(offset + offsetof(SeenClasses, first));
  Mem second = siteWord(offset + offsetof(SeenClasses, second));
  Label done = newLabel();
  // Other threads write the site too, so a count is never changed in place: it may have become an address.
  const Gpd votes = reg32(kScratchRegister);
  mov(votes, second);
  cmp(first, type);
  jne(outOfLine([=, this] {
    Label elect = newLabel();
    cmp(votes, type);
    je(done);
    test(votes, votes);
    jz(outOfLine([=, this] {
      cmp(first, 0);
      je(outOfLine([=, this] {
        mov(first, type);
        jmp(done);
      }));
      mov(second, type);
      jmp(done);
    }));
    cmp(votes, SeenClasses::kMaxVotes);
    ja(elect);
    sub(votes, SeenClasses::kVotesAgainst);
    jle(elect);
    mov(second, votes);
    jmp(done);
    bind(elect);
    mov(second, SeenClasses::kMany);
    mov(first, type);
    jmp(done);
  }));
  dec(votes);
  cmp(votes, SeenClasses::kMaxVotes - 1);
  jb(outOfLine([=, this] {
    add(votes, 2);
    mov(second, votes);
    jmp(done);
  }));
  bind(done);
}

void InterpreterGenerator::throwIfNull(const Gpd& object) {
  test(object, object);
  jz(nullPointer_);
}

}  // namespace siphon::interpreter
