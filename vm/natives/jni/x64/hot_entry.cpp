#include "vm/natives/jni/x64/hot_entry.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "vm/code/interpreter_frame.h"
#include "vm/code/stubs.h"
#include "vm/codegen/routine_assembler.h"
#include "vm/natives/jni/native_call.h"

// The code does what callJniMethod() does, in the same frame. Methods of one shape share it, so it is never freed.
namespace siphon {
namespace {

using namespace asmjit::x86;
using classfile::isFloating;

/// Those that are left beside the JNIEnv and the receiver or class.
constexpr Gpq kIntegerRegisters[] = {rdx, rcx, r8, r9};
/// Bounds the memory that entries take.
constexpr size_t kMaxShapes = 256;

// These survive the call.
constexpr Gpq kOldTop = r12;
constexpr Gpq kOldLimit = r13;
constexpr Gpq kCallersFrames = r14;

struct Shape {
  bool isStatic;
  BasicType result;
  /// As the stack has them: any narrow one is an int.
  std::vector<BasicType> parameters = {};

  auto operator<=>(const Shape&) const = default;
};

/// The end of a call in which something has happened.
Value finishSlowly(Thread& thread, const Method& method, uint64_t integer, double floating, Ref* top, Ref* limit,
                   LocalFrame* callersFrames) {
  thread.poll();
  Value result = finishJniCall(thread, method, {integer, floating}, callersFrames);
  thread.handles.restore({top, limit});
  return result;
}

class HotEntry : RoutineAssembler {
 public:
  HotEntry(const Shape& shape, const void* generalEntry) : shape_(shape) {
    beginRoutine("hotJniEntry");
    Label general = outOfLine([=, this] { jumpToStub(generalEntry); });
    buildFrame(general);
    passArguments();
    callFunction();
    returnResult();
  }

  /// Null if the code cache is full.
  const void* install() { return tryToInstall(CodeBlob::Kind::kInterpreter); }

 private:
  static constexpr int32_t kFrameSize = InterpreterFrame::sizeFor(kArgumentRegisterCount * sizeof(Value));

  static Mem local(int slot) { return qword_ptr(rsp, sizeof(InterpreterFrame) + slot * sizeof(Value)); }
  static Mem handles(size_t member) { return threadField(offsetof(Thread, handles) + member, sizeof(Ref*)); }
  static Mem top() { return handles(HandleArea::topOffset()); }
  static Mem limit() { return handles(HandleArea::limitOffset()); }

  /// Leaves the function in r10.
  void buildFrame(Label general) {
    mov(r10, SIPHON_MEMBER(rax, Method, jniFunction));
    test(r10, r10);
    jz(general);
    mov(kOldTop, top());
    mov(kOldLimit, limit());
    lea(r14, ptr(kOldTop, (1 + std::ranges::count(shape_.parameters, BasicType::kReference)) * sizeof(Ref)));
    cmp(r14, kOldLimit);
    ja(general);
    lea(r11, ptr(rsp, -kFrameSize));
    cmp(r11, SIPHON_THREAD_MEMBER(stackLimit));
    jb(general);
    mov(rsp, r11);
    mov(top(), r14);
    mov(SIPHON_MEMBER(rsp, InterpreterFrame, method), eax);
    mov(qword_ptr(rsp, offsetof(InterpreterFrame, size)), kFrameSize);
    int slots = shape_.isStatic ? 0 : 1;
    for (BasicType type : shape_.parameters) slots += classfile::slotCount(type);
    for (int i = 0; i < slots; i++) mov(local(i), reg64(kArgumentRegisters[i]));
  }

  void passArguments() {
    if (shape_.isStatic) {
      mov(esi, SIPHON_MEMBER(rax, Method, holder));
      mov(esi, SIPHON_MEMBER(rsi, Class, mirrorSlot));
      mov(esi, dword_ptr(rsi));
    }
    mov(dword_ptr(kOldTop), esi);
    mov(rsi, kOldTop);
    lea(rdi, SIPHON_THREAD_MEMBER(jniFunctions));
    int slot = shape_.isStatic ? 0 : 1;
    int handle = 1;
    int floats = 0;
    const Gpq* integer = kIntegerRegisters;
    for (BasicType type : shape_.parameters) {
      isFloating(type) ? movq(xmm(floats++), local(slot)) : mov(*integer++, local(slot));
      slot += classfile::slotCount(type);
      if (type != BasicType::kReference) continue;
      const Gpq& reference = integer[-1];
      lea(r11, ptr(kOldTop, handle++ * sizeof(Ref)));
      mov(reference.r32(), reference.r32());
      mov(dword_ptr(r11), reference.r32());
      test(reference, reference);
      cmovnz(reference, r11);
    }
  }

  void callFunction() {
    Label returned = newLabel();
    mov(kCallersFrames, SIPHON_THREAD_MEMBER(localFrames));
    mov(SIPHON_THREAD_MEMBER(localFrames), 0);
    // The stack may be walked as soon as the state has changed, so the return address is put there ahead of the call.
    lea(r11, ptr(returned));
    lea(rax, ptr(rsp, -8));
    mov(qword_ptr(rax), r11);
    mov(SIPHON_THREAD_MEMBER(anchor.returnSlot), rax);
    mov(SIPHON_THREAD_MEMBER(state), ThreadState::kInNative);
    call(r10);
    bind(returned);
    mov(SIPHON_THREAD_MEMBER(state), ThreadState::kRunning);
  }

  void returnResult() {
    Label slow = outOfLine([this] { emitSlowEnd(); });
    jumpIfPollNeeded(slow);
    mov(ecx, SIPHON_THREAD_MEMBER(pendingException));
    or_(rcx, SIPHON_THREAD_MEMBER(localFrames));
    jnz(slow);
    cmp(limit(), kOldLimit);
    jne(slow);
    convertResult();
    mov(top(), kOldTop);
    mov(SIPHON_THREAD_MEMBER(localFrames), kCallersFrames);
    leaveFrame();
    ret();
  }

  void convertResult() {
    if (isFloating(shape_.result)) movq(rax, xmm0);
    if (shape_.result == BasicType::kInt || shape_.result == BasicType::kFloat) mov(eax, eax);
    if (shape_.result == BasicType::kBoolean) {
      test(al, al);
      setnz(al);
      movzx(eax, al);
    } else if (shape_.result == BasicType::kReference) {
      Label isNull = newLabel();
      test(rax, rax);
      short_().jz(isNull);
      mov(eax, dword_ptr(rax));
      bind(isNull);
    }
  }

  void emitSlowEnd() {
    mov(rdi, reg64(kThreadRegister));
    mov(esi, SIPHON_MEMBER(rsp, InterpreterFrame, method));
    mov(rdx, rax);
    mov(rcx, kOldTop);
    mov(r8, kOldLimit);
    mov(r9, kCallersFrames);
    loadFunction(rax, finishSlowly);
    call(rax);
    leaveFrame();
    jumpIfException(outOfLine([this] { jumpToStub(stubs.unwind); }));
    ret();
  }

  void leaveFrame() {
    mov(SIPHON_THREAD_MEMBER(anchor.returnSlot), 0);
    add(rsp, kFrameSize);
  }

  const Shape& shape_;
};

bool fitsRegisters(const Method& method, const Shape& shape) {
  bool isNarrow = shape.result != BasicType::kBoolean && classfile::stackType(shape.result) != shape.result;
  return !method.isSynchronized() && !isNarrow && method.argumentSlots <= kArgumentRegisterCount &&
         std::ranges::count_if(shape.parameters, [](BasicType type) { return !isFloating(type); }) <=
             std::ssize(kIntegerRegisters);
}

}  // namespace

void useHotJniEntry(Method& method) {
  static constinit std::mutex mutex;
  static auto& entries = *new std::map<Shape, const void*>();
  Shape shape{method.isStatic(), method.returnType};
  for (auto [type, text] : classfile::MethodDescriptor(method.descriptor()))
    shape.parameters.push_back(classfile::stackType(type));
  if (!fitsRegisters(method, shape) || !Thread::isFencedRemotely()) return;
  const std::scoped_lock lock(mutex);
  if (entries.size() == kMaxShapes && !entries.contains(shape)) return;
  const void*& entry = entries[shape];
  if (entry == nullptr) entry = HotEntry(shape, method.entry).install();
  if (entry != nullptr) method.entry = entry;
}

}  // namespace siphon
