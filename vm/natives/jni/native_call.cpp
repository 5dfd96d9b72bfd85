#include "vm/natives/jni/native_call.h"

#include <bit>
#include <memory>
#include <utility>

#include "vm/natives/binding.h"
#include "vm/natives/jni/x64/hot_entry.h"
#include "vm/natives/jni_entry.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/thread_control.h"
#include "vm/thread/monitor.h"

namespace siphon {

struct LocalFrame {
  HandleArea::Position start;
  LocalFrame* outer;
};

namespace {

/// A method that has been called so often gets an entry of its own.
constexpr uint16_t kCallsUntilHot = 500;

HandleArea::Position unlinkLocalFrame(Thread& thread) {
  const std::unique_ptr<LocalFrame> frame(thread.localFrames);
  thread.localFrames = frame->outer;
  return frame->start;
}

/// Calls a C function of any signature with no generated code, by the System V x86-64 convention: integer and
/// floating-point registers are assigned independently, what does not fit goes on the stack in order, and a callee
/// ignores the registers and words that it does not expect.
class CCall {
 public:
  void addInteger(uint64_t bits) { (integerCount_ < kIntegers ? integers_[integerCount_++] : nextWord()) = bits; }
  void addPointer(const void* pointer) { addInteger(reinterpret_cast<uintptr_t>(pointer)); }
  void addFloating(uint64_t bits) { (floatCount_ < kFloats ? floats_[floatCount_++] : nextWord()) = bits; }

  COutcome run(void* function) const {
    if (wordCount_ == 0) return runWith(function);
    if (wordCount_ <= kFewWords) return runWith(function, words<kFewWords>());
    return runWithAllWords(function);
  }

 private:
  static constexpr int kIntegers = 6;
  static constexpr int kFloats = 8;
  static constexpr int kFewWords = 8;

  /// Large enough to be passed on the stack.
  template <int kCount>
  struct Words {
    uint64_t words[kCount];
  };

  template <int kCount>
  const Words<kCount>& words() const {
    return reinterpret_cast<const Words<kCount>&>(stack_);
  }
  uint64_t& nextWord() { return stack_.words[wordCount_++]; }

  template <typename... Arguments>
  static COutcome callAs(void* function, const Arguments&... arguments) {
    return reinterpret_cast<COutcome (*)(Arguments...)>(function)(arguments...);
  }
  template <typename... Stack>
  COutcome runWith(void* function, const Stack&... stack) const {
    auto f = [&](int index) { return std::bit_cast<double>(floats_[index]); };
    return callAs(function, integers_[0], integers_[1], integers_[2], integers_[3], integers_[4], integers_[5], f(0),
                  f(1), f(2), f(3), f(4), f(5), f(6), f(7), stack...);
  }
  [[gnu::noinline]] COutcome runWithAllWords(void* function) const { return runWith(function, stack_); }

  uint64_t integers_[kIntegers] = {};
  uint64_t floats_[kFloats] = {};
  int integerCount_ = 0;
  int floatCount_ = 0;
  int wordCount_ = 0;
  Words<kMaxArgumentSlots> stack_;
};

/// References go into new handles, which C code may delete.
void addParameters(Thread& thread, CCall& call, const Value* slot, std::string_view descriptor) {
  for (auto [type, text] : classfile::MethodDescriptor(descriptor)) {
    if (type == BasicType::kReference) {
      call.addPointer(thread.handle(slot->asObject()).slot());
    } else {
      classfile::isFloating(type) ? call.addFloating(slot->bits) : call.addInteger(slot->bits);
    }
    slot += classfile::slotCount(type);
  }
}

/// C leaves the bits above a narrow result undefined.
Value toResult(COutcome outcome, BasicType type) {
  switch (type) {
    case BasicType::kBoolean:
      return Value::ofInt(static_cast<uint8_t>(outcome.integer) != 0 ? 1 : 0);
    case BasicType::kByte:
      return Value::ofInt(static_cast<int8_t>(outcome.integer));
    case BasicType::kChar:
      return Value::ofInt(static_cast<uint16_t>(outcome.integer));
    case BasicType::kShort:
      return Value::ofInt(static_cast<int16_t>(outcome.integer));
    case BasicType::kInt:
      return Value::ofInt(static_cast<int32_t>(outcome.integer));
    case BasicType::kLong:
      return {outcome.integer};
    case BasicType::kFloat:
      return {static_cast<uint32_t>(std::bit_cast<uint64_t>(outcome.floating))};
    case BasicType::kDouble:
      return Value::ofDouble(outcome.floating);
    case BasicType::kReference:
      return Value::ofObject(handleOf(reinterpret_cast<jobject>(outcome.integer)).get());
    default:
      return {};
  }
}

}  // namespace

Value callJniMethod(Thread& thread, Value* arguments, Method& method) {
  void* function = __atomic_load_n(&method.jniFunction, __ATOMIC_ACQUIRE);
  if (function == nullptr) [[unlikely]] {
    function = linkJniFunction(thread, method).valueOrDefault();
    if (function == nullptr) return {};
  }
  // A builtin that only hands some calls on must still get the others.
  if (method.nativeFunction == callJniMethod && method.jniCalls <= kCallsUntilHot &&
      method.jniCalls++ == kCallsUntilHot)
    useHotJniEntry(method);
  HandleScope scope(thread);
  const Handle<> self = method.isStatic() ? method.holder->mirrorHandle() : Handle<>(arguments[0].refSlot());
  if (method.isSynchronized()) monitorEnter(thread, self);

  CCall call;
  call.addPointer(jniEnvOf(thread));
  call.addPointer(thread.handles.push(self.get()));
  addParameters(thread, call, arguments + (method.isStatic() ? 0 : 1), method.descriptor());

  LocalFrame* callersFrames = std::exchange(thread.localFrames, nullptr);
  thread.leaveRunning(ThreadState::kInNative);
  const COutcome outcome = call.run(function);
  thread.resumeFromNative();
  if (method.isSynchronized() && !monitorExit(thread, self.get()) && !thread.hasException()) {
    static_cast<void>(throwNotOwner(thread));
  }
  return finishJniCall(thread, method, outcome, callersFrames);
}

Value finishJniCall(Thread& thread, const Method& method, COutcome outcome, LocalFrame* callersFrames) {
  dropLocalFrames(thread);
  thread.localFrames = callersFrames;
  static_cast<void>(obeyRequests(thread));
  return thread.hasException() ? Value{} : toResult(outcome, method.returnType);
}

void pushLocalFrame(Thread& thread) {
  thread.localFrames = new LocalFrame{thread.handles.position(), thread.localFrames};
}

void popLocalFrame(Thread& thread) {
  if (thread.localFrames != nullptr) thread.handles.restore(unlinkLocalFrame(thread));
}

void dropLocalFrames(Thread& thread) {
  while (thread.localFrames != nullptr) [[unlikely]]
    unlinkLocalFrame(thread);
}

}  // namespace siphon
