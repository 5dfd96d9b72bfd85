// Monitors. A frame lists what it has locked, so that it can release that on the way out, and notice an imbalance.
#include "vm/interpreter/slow_paths.h"
#include "vm/interpreter/x64/interpreter_generator.h"

namespace siphon::interpreter {

using namespace asmjit::x86;

/// The lock slot `distance` after the last one in use. Leaves the offset of that last one in rcx.
Mem InterpreterGenerator::lockSlot(int distance) {
  imul(ecx, SIPHON_FRAME_MEMBER(lockCount), -static_cast<int>(sizeof(Ref)));
  add(ecx, SIPHON_FRAME_MEMBER(size));
  return dword_ptr(rsp, rcx, 0, -distance * static_cast<int>(sizeof(Ref)));
}

/// The object is in edx, and the frame has a free lock slot.
void InterpreterGenerator::lockIntoFrame() {
  Label done = newLabel();
  Label locked = newLabel();
  lockObject(Gpr::kRdx, outOfLine([this, locked, done] {
               lockAgain(Gpr::kRdx, locked);
               callSlowPath(lockSlowly);
               jmp(done);
             }));
  bind(locked);
  mov(lockSlot(1), edx);
  inc(SIPHON_FRAME_MEMBER(lockCount));
  bind(done);
}

/// The object is in edx.
void InterpreterGenerator::unlockOrJump(Label slow) {
  Label done = newLabel();
  unlockObject(Gpr::kRdx, outOfLine([this, slow, done] {
                 unlockRepeated(Gpr::kRdx, done);
                 jmp(slow);
               }));
  bind(done);
}

void InterpreterGenerator::emitMonitorEnter() {
  beginHandler(Opcode::kMonitorenter);
  mov(edx, operand(0, 4));
  throwIfNull(edx);

  mov(eax, SIPHON_FRAME_MEMBER(method));
  movzx(esi, SIPHON_MEMBER(rax, Method, maxLocals));
  movzx(eax, SIPHON_MEMBER(rax, Method, maxStack));
  lea(eax, ptr(rax, rsi, 0, InterpreterFrame::kSpareSlots));
  lea(rax, local(rax));
  lea(rsi, lockSlot(1));
  cmp(rsi, rax);
  jb(outOfLine([this] {
    constexpr int kGrowth = 16;
    callSlowPath(checkStackRoom);
    mov(ecx, SIPHON_FRAME_MEMBER(top));
    mov(rsi, rsp);
    sub(rsp, kGrowth);
    sub(kTop, kGrowth);
    mov(rdi, rsp);
    rep().movsb();
    add(SIPHON_FRAME_MEMBER(size), kGrowth);
    dispatch(0);
  }));
  lockIntoFrame();
  finish();
}

void InterpreterGenerator::emitMonitorExit() {
  beginHandler(Opcode::kMonitorexit);
  Label slow = outOfLine([this] {
    callSlowPath(unlockSlowly);
    finish();
  });
  mov(edx, operand(0, 4));
  throwIfNull(edx);

  // The fast case is the frame's last lock, if that is not a synchronized method's own.
  mov(eax, SIPHON_FRAME_MEMBER(method));
  xor_(ecx, ecx);
  test(SIPHON_MEMBER(rax, Method, accessFlags), classfile::kAccSynchronized);
  setnz(cl);
  cmp(SIPHON_FRAME_MEMBER(lockCount), ecx);
  jbe(slow);
  cmp(lockSlot(0), edx);
  jne(slow);
  unlockOrJump(slow);
  dec(SIPHON_FRAME_MEMBER(lockCount));
  finish();
}

/// Where a return goes if the frame holds locks. Runs the return again once it holds none.
void InterpreterGenerator::emitUnlockOnReturn() {
  unlockOnReturn_ = beginRoutine("unlockOnReturn");
  Label slow = outOfLine([this] {
    callSlowPath(unlockOnReturn);
    dispatch(0);
  });
  mov(eax, SIPHON_FRAME_MEMBER(method));
  test(SIPHON_MEMBER(rax, Method, accessFlags), classfile::kAccSynchronized);
  jz(slow);
  cmp(SIPHON_FRAME_MEMBER(lockCount), 1);
  jne(slow);
  mov(edx, lockSlot(0));
  test(edx, edx);
  jz(slow);
  unlockOrJump(slow);
  mov(SIPHON_FRAME_MEMBER(lockCount), 0);
  dispatch(0);
}

}  // namespace siphon::interpreter
