#include "vm/interpreter/x64/stub_generator.h"

#include "vm/code/stubs.h"
#include "vm/codegen/routine_assembler.h"
#include "vm/interpreter/call_paths.h"
#include "vm/interpreter/deoptimizer.h"
#include "vm/interpreter/entries.h"
#include "vm/interpreter/unwinding.h"
#include "vm/object/known.h"
#include "vm/runtime/deferred_messages.h"

namespace siphon::interpreter {
namespace {

using namespace asmjit::x86;

static_assert(kMethodRegister == Gpr::kRax && kResultRegister == Gpr::kRax && kArgumentRegisters[0] == Gpr::kRsi);
constexpr Gpr kReceiver = kArgumentRegisters[0];
constexpr std::array kCalleeSaved = {rbx, rbp, r12, r13, r14, r15};

/// Stubs on the way to a method may use r10 to r14: the others hold the thread, the method and the arguments.
class StubGenerator : public RoutineAssembler {
 public:
  void generate() {
    emitUnwind();
    emitDeoptimize();
    emitCallRuntime();
    emitExtendBuffer();
    emitCallJava();
    emitCallPaths();
    emitInvokeTarget();
    emitMethodHandleEntries();
    emitObjectConstructor();
    emitObjectHashCode();
    emitThrowableMessage();
    emitElementaryFunction();
    install(CodeBlob::Kind::kStubs);
  }

 private:
  void emitUnwind() {
    unwind_ = beginRoutine("unwind", &stubs.unwind);
    loadFunction(rax, unwindFrame);
    callAnchored(rax);
    mov(rsp, rax);
    jmp(rdx);
  }

  void emitDeoptimize() {
    // Puts its own address back, so that the stack looks as it did before the return, and runs into the next routine.
    Label self = beginRoutine("deoptimizeOnReturn", &stubs.deoptimizeOnReturn);
    lea(r11, ptr(self));
    push(r11);

    deoptimize_ = beginRoutine("deoptimize", &stubs.deoptimize);
    saveRegisters();
    loadFunction(rax, deoptimizeFrame);
    callWithSavedRegisters(rax);
    mov(rsp, SIPHON_MEMBER(rax, StackImage, destination));
    mov(rdi, rsp);
    mov(rsi, SIPHON_MEMBER(rax, StackImage, words));
    mov(rcx, SIPHON_MEMBER(rax, StackImage, wordCount));
    rep().movsq();
    mov(rdx, SIPHON_MEMBER(rax, StackImage, pc));
    mov(rax, SIPHON_MEMBER(rax, StackImage, result));
    jmp(rdx);
  }

  void emitCallRuntime() {
    beginRoutine("callRuntime", &stubs.callRuntime);
    saveRegisters();
    loadRuntimeArguments();
    callWithSavedRegisters(r10);
    mov(savedGpr(static_cast<int>(kScratchRegister)), rax);
    restoreRegisters();
    jumpIfException(deoptimize_);
    ret();

    beginRoutine("callRuntimeClobbering", &stubs.callRuntimeClobbering);
    loadRuntimeArguments();
    callAnchored(r10);
    jumpIfException(unwind_);
    ret();
  }

  void emitExtendBuffer() {
    constexpr int kStepBytes = AllocationBuffer::kZeroingStep << kRefShift;
    Mem end = SIPHON_THREAD_MEMBER(allocation.end);
    beginRoutine("extendBuffer", &stubs.extendBuffer);
    mov(r10d, end);
    cmp(r10d, SIPHON_THREAD_MEMBER(allocation.limit));
    je(outOfLine([this] { ret(); }));
    shl(r10, kRefShift);
    vpxor(xmm15, xmm15, xmm15);
    for (int offset = 0; offset < kStepBytes; offset += 2 * Ymm::kThisSize) {
      prefetcht0(ptr(r10, offset + kStepBytes));
      vmovdqa(ptr(r10, offset), ymm15);
      vmovdqa(ptr(r10, offset + Ymm::kThisSize), ymm15);
    }
    add(end, AllocationBuffer::kZeroingStep);
    ret();
  }

  void emitCallJava() {
    // The stack walker finds the caller's anchor at this frame's stack pointer.
    constexpr int kFrameSize = sizeof(FrameAnchor) + 8;
    Mem anchor = SIPHON_THREAD_MEMBER(anchor);
    beginRoutine("callJava", static_cast<const void**>(static_cast<void*>(&stubs.callJava)));
    for (const Gpq& saved : kCalleeSaved) push(saved);
    sub(rsp, kFrameSize);
    mov(reg64(kThreadRegister), rdi);
    mov(rax, rsi);
    movups(xmm0, anchor);
    movups(ptr(rsp), xmm0);
    xorps(xmm0, xmm0);
    movups(anchor, xmm0);
    loadArguments();
    callMethod();
    movups(xmm0, ptr(rsp));
    movups(anchor, xmm0);
    add(rsp, kFrameSize);
    for (auto saved = kCalleeSaved.rbegin(); saved != kCalleeSaved.rend(); ++saved) pop(*saved);
    ret();
  }

  /// The ways into call_paths.h.
  void emitCallPaths() {
    callPath_ = beginRoutine("callPath");
    for (int i = 0; i < kArgumentRegisterCount; i++) mov(argumentSlot(i), reg64(kArgumentRegisters[i]));
    mov(esi, eax);
    mov(rdx, r10);
    callAnchored(r11);
    jumpIfException(unwind_);
    test(rax, rax);
    jz(outOfLine([this] { ret(); }));
    loadArguments();
    jumpToMethod();

    beginRoutine("firstCall", &stubs.firstCall);
    jumpToCallPath(prepareFirstCall);
    beginRoutine("entryCheckFailed", &stubs.entryCheckFailed);
    jumpToCallPath(checkEntry);
    dispatchSlowly_ = beginRoutine("dispatchSlowly");
    jumpToCallPath(dispatchTarget);
  }

  void emitInvokeInterface() {
    invokeInterface_ = beginRoutine("invokeInterface", &stubs.invokeInterface);
    loadClass(Gpr::kR11, kReceiver);
    mov(r10d, SIPHON_MEMBER(rax, CallTarget, index));
    Label probe = newLabel();
    bind(probe);
    // The mask is read each time: one that has just been outgrown may cover only full slots.
    and_(r10d, SIPHON_MEMBER(r11, Class, interfaceCacheMask));
    mov(r12d, SIPHON_MEMBER(r11, Class, interfaceCache));
    mov(r13, qword_ptr(r12, r10));
    cmp(r13d, eax);
    jne(outOfLine([this, probe] {
      add(r10d, sizeof(InterfaceCacheEntry));
      test(r13d, r13d);
      jnz(probe);
      jmp(dispatchSlowly_);
    }));
    shr(r13, 8 * offsetof(InterfaceCacheEntry, method));
    mov(eax, r13d);
    jumpToMethod();
  }

  void emitInvokeTarget() {
    emitInvokeInterface();
    Mem kind = SIPHON_MEMBER(rax, CallTarget, kind);

    invokeOnReceiver_ = beginRoutine("invokeOnReceiver");
    test(reg32(kReceiver), reg32(kReceiver));
    jz(dispatchSlowly_);
    cmp(kind, CallTarget::Kind::kInterface);
    je(invokeInterface_);
    loadClass(Gpr::kR12, kReceiver);
    Label checked = newLabel();
    mov(r13d, SIPHON_MEMBER(rax, CallTarget, interface));
    test(r13d, r13d);
    jz(checked);
    jumpUnlessSubtype(Gpr::kR12, Gpr::kR13, dispatchSlowly_);
    bind(checked);
    cmp(kind, CallTarget::Kind::kVirtual);
    jne(outOfLine([this] { jumpToTargetMethod(); }));
    mov(eax, SIPHON_MEMBER(rax, CallTarget, index));
    mov(eax, dword_ptr(r12, rax, 2, sizeof(Class)));
    jumpToMethod();

    beginRoutine("invokeTarget", &stubs.invokeTarget);
    appendAppendix();
    cmp(kind, CallTarget::Kind::kStatic);
    jne(invokeOnReceiver_);
    mov(r10d, SIPHON_MEMBER(rax, CallTarget, method));
    mov(r10d, SIPHON_MEMBER(r10, Method, holder));
    cmp(SIPHON_MEMBER(r10, Class, state), ClassState::kInitialized);
    jne(dispatchSlowly_);
    jumpToTargetMethod();
  }

  void appendAppendix() {
    Label done = newLabel();
    mov(r10d, SIPHON_MEMBER(rax, CallTarget, appendix));
    test(r10d, r10d);
    jz(done);
    mov(r10d, dword_ptr(r10));
    movzx(r11d, SIPHON_MEMBER(rax, CallTarget, argumentSlots));
    mov(argumentSlot(r11), r10);
    for (int i = 0; i < kArgumentRegisterCount; i++) {
      cmp(r11d, i);
      cmove(reg64(kArgumentRegisters[i]), r10);
    }
    bind(done);
  }

  void emitMethodHandleEntries() {
    beginRoutine("invokeBasic", &entries.invokeBasic);
    loadKnownField(rsi, &KnownOffsets::MethodHandle_form);
    loadKnownField(rax, &KnownOffsets::LambdaForm_vmentry);
    loadKnownField(rax, &KnownOffsets::MemberName_vmTarget);
    jumpToTargetMethod();

    beginRoutine("linkToStatic", &entries.linkToStatic);
    loadTargetOfLastArgument();
    jumpToTargetMethod();

    beginRoutine("linkToSpecial", &entries.linkToSpecial);
    loadTargetOfLastArgument();
    test(reg32(kReceiver), reg32(kReceiver));
    jz(dispatchSlowly_);
    jumpToTargetMethod();

    beginRoutine("linkToSelected", &entries.linkToSelected);
    loadTargetOfLastArgument();
    jmp(invokeOnReceiver_);
  }

  /// Into eax. The offset is read when the code runs, because no class has been loaded yet.
  void loadKnownField(const Gpq& object, uint32_t KnownOffsets::* field) {
    mov(r11, reinterpret_cast<uintptr_t>(&(offsets.*field)));
    mov(r11d, dword_ptr(r11));
    mov(eax, dword_ptr(r11, object, kRefShift));
  }

  void loadTargetOfLastArgument() {
    movzx(r11d, SIPHON_MEMBER(rax, Method, argumentSlots));
    mov(rax, argumentSlot(r11, -1));
    for (int i = 0; i < kArgumentRegisterCount; i++) {
      cmp(r11d, i + 1);
      cmove(rax, reg64(kArgumentRegisters[i]));
    }
    loadKnownField(rax, &KnownOffsets::MemberName_vmTarget);
  }

  /// Its one bytecode is `return`, so only the registration of a finalizer is left.
  void emitObjectConstructor() {
    beginRoutine("Object.<init>", &entries.objectConstructor);
    loadClass(Gpr::kR10, kReceiver);
    cmp(SIPHON_MEMBER(r10, Class, hasFinalizer), 0);
    jne(outOfLine([this] { jumpToCallPath(registerReceiverFinalizer); }));
    ret();
  }

  /// A hash table calls it where no compiler can know the receiver. The native method assigns a missing hash.
  void emitObjectHashCode() {
    beginRoutine("Object.hashCode", &entries.objectHashCode);
    mov(r10d, objectField(kReceiver, Object::kMarkOffset, 4));
    shr(r10d, mark::kHashShift);
    jz(outOfLine([this] {
      mov(r10, reinterpret_cast<uintptr_t>(&entries.native));
      jmp(qword_ptr(r10));
    }));
    mov(eax, r10d);
    ret();
  }

  /// Its bytecodes return the field, where the message may be deferred.
  void emitThrowableMessage() {
    beginRoutine("Throwable.getMessage", &entries.throwableMessage);
    mov(r12, rax);
    loadKnownField(reg64(kReceiver), &KnownOffsets::Throwable_detailMessage);
    mov(r10, reinterpret_cast<uintptr_t>(&deferred_messages::placeholder));
    mov(r10, qword_ptr(r10));
    cmp(eax, dword_ptr(r10));
    je(outOfLine([this] {
      mov(rax, r12);
      jumpToCallPath(completeReceiverMessage);
    }));
    ret();
  }

  void emitElementaryFunction() {
    beginRoutine("elementaryFunction", &entries.elementaryFunction);
    movq(xmm0, reg64(kArgumentRegisters[0]));
    movq(xmm1, reg64(kArgumentRegisters[2]));
    movq(xmm2, reg64(kArgumentRegisters[4]));
    movq(xmm3, reg64(kArgumentRegisters[1]));
    push(rax);  // Aligns the stack.
    call(SIPHON_MEMBER(rax, Method, jniFunction));
    pop(r10);
    movq(reg64(kResultRegister), xmm0);
    ret();
  }

  template <typename Function>
  void jumpToCallPath(Function* function) {
    loadFunction(r11, function);
    jmp(callPath_);
  }
  void jumpToMethod() { jmp(SIPHON_MEMBER(rax, Method, entry)); }
  void jumpToTargetMethod() {
    mov(eax, SIPHON_MEMBER(rax, CallTarget, method));
    jumpToMethod();
  }

  void loadArguments() {
    for (int i = 0; i < kArgumentRegisterCount; i++) mov(reg64(kArgumentRegisters[i]), argumentSlot(i));
  }
  void loadRuntimeArguments() {
    int index = 0;
    for (const Gpq& parameter : {rsi, rdx, rcx, r8}) mov(parameter, argumentSlot(index++));
  }

  static Mem savedGpr(int id) { return qword_ptr(rsp, offsetof(SavedRegisters, gprs) + id * sizeof(uint64_t)); }
  static Mem savedFloat(int id) { return qword_ptr(rsp, offsetof(SavedRegisters, floats) + id * sizeof(uint64_t)); }

  void saveRegisters() {
    sub(rsp, sizeof(SavedRegisters));
    for (int id = 0; id < kGprCount; id++) {
      if (id != Gp::kIdSp) mov(savedGpr(id), gpq(id));
    }
    for (int id = 0; id < kFloatRegisterCount; id++) movsd(savedFloat(id), xmm(id));
  }
  void restoreRegisters() {
    for (int id = 0; id < kGprCount; id++) {
      if (id != Gp::kIdSp) mov(gpq(id), savedGpr(id));
    }
    for (int id = 0; id < kFloatRegisterCount; id++) movsd(xmm(id), savedFloat(id));
    add(rsp, sizeof(SavedRegisters));
  }
  void callWithSavedRegisters(const Gpq& function) {
    mov(SIPHON_THREAD_MEMBER(anchor.registers), rsp);
    callAnchored(function, sizeof(SavedRegisters));
    mov(SIPHON_THREAD_MEMBER(anchor.registers), 0);
  }

  Label unwind_;
  Label deoptimize_;
  Label callPath_;
  Label dispatchSlowly_;
  Label invokeInterface_;
  Label invokeOnReceiver_;
};

}  // namespace

void generateStubs() { StubGenerator().generate(); }

}  // namespace siphon::interpreter
