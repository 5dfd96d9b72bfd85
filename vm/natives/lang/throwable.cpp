// java.lang.Throwable, NullPointerException and StackTraceElement.

#include "vm/base/flags.h"
#include "vm/natives/jni_entry.h"
#include "vm/natives/native_table.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/null_pointer_message.h"
#include "vm/runtime/stack_trace.h"
#include "vm/runtime/strings.h"

namespace siphon {
namespace {

Object* fillInStackTrace(Thread& thread, Handle<> self, int32_t /*unused*/) {
  fillInBacktrace(thread, self);
  return self.get();
}

Result<Object*> extendedMessage(Thread& thread, Handle<> exception) {
  const std::optional<JavaFrame> origin = originOf(exception.get());
  if (!origin || !flags.ShowCodeDetailsInExceptionMessages) return nullptr;
  const std::string message = describeNullPointer(*origin->method, origin->bci);
  if (message.empty()) return nullptr;
  return SIPHON_TRY(internString(thread, message));  // There the compiler finds it.
}

Result<void> initializeElements(Thread& thread, Handle<ObjectArray> elements, Handle<> throwable) {
  if (elements.isNull() || throwable.isNull()) return throwNullPointer(thread);
  // Keeps the classes alive even if another thread fills the trace in again.
  thread.handle(throwable->getObject(offsets.Throwable_backtrace));
  const std::vector<JavaFrame> frames = backtraceOf(throwable.get());
  if (std::ssize(frames) != elements->length()) return throwNew(thread, KnownClass::kIndexOutOfBoundsException);
  for (int32_t i = 0; i < elements->length(); i++) {
    const HandleScope scope(thread);
    const Handle<> element = thread.handle(elements->at(i));
    if (element.isNull()) return throwNullPointer(thread);
    SIPHON_TRY(initializeStackTraceElement(thread, element, frames[i]));
  }
  return {};
}

constexpr BuiltinNative kThrowable[] = {{"fillInStackTrace", "(I)Ljava/lang/Throwable;", builtin<fillInStackTrace>}};
constexpr BuiltinClass kClasses[] = {{"java/lang/Throwable", kThrowable}};

}  // namespace

std::span<const BuiltinClass> throwableBuiltins() { return kClasses; }

SIPHON_EXPORT void JVM_FillInStackTrace(JNIEnv* env, jobject throwable) {
  enterVm(env, [&](Thread& thread) { fillInBacktrace(thread, handleOf(throwable)); });
}

SIPHON_EXPORT jstring JVM_GetExtendedNPEMessage(JNIEnv* env, jthrowable exception) {
  return enterVm<jstring>(env, [&](Thread& thread) { return extendedMessage(thread, handleOf(exception)); });
}

SIPHON_EXPORT void JVM_InitStackTraceElementArray(JNIEnv* env, jobjectArray elements, jobject throwable) {
  enterVm(env, [&](Thread& thread) {
    return initializeElements(thread, handleOf<ObjectArray>(elements), handleOf(throwable));
  });
}

}  // namespace siphon
