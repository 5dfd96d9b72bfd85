// java.lang.Object, and the natives of String, Float, Double and StrictMath that are too hot for JNI.
#include <cmath>

#include "vm/heap/string_table.h"
#include "vm/natives/jni_entry.h"
#include "vm/natives/native_table.h"
#include "vm/runtime/allocation.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/thread_control.h"
#include "vm/thread/monitor.h"

namespace siphon {
namespace {

Object* getClass(Thread& /*thread*/, Object* self) { return self->type()->mirror(); }

Result<void> wait(Thread& thread, Handle<> self, int64_t millis) {
  if (millis < 0) return throwNew(thread, KnownClass::kIllegalArgumentException, "timeout value is negative");
  const WaitResult result = monitorWait(thread, self, millis);
  SIPHON_TRY(obeyRequests(thread));
  if (result == WaitResult::kNotOwner) return throwNotOwner(thread);
  if (result == WaitResult::kInterrupted) return throwNew(thread, KnownClass::kInterruptedException);
  return {};
}

template <bool kAll>
Result<void> notify(Thread& thread, Object* self) {
  return monitorNotify(thread, self, kAll) ? Result<void>() : throwNotOwner(thread);
}

String* intern(Thread& /*thread*/, String* self) { return StringTable::intern(self); }

/// A slot holds a float or double as its bits.
Value sameBits(Thread& /*thread*/, Value* arguments, Method& /*method*/) { return arguments[0]; }

double squareRoot(Thread& /*thread*/, double value) { return std::sqrt(value); }

constexpr BuiltinNative kObject[] = {
    {"getClass", "()Ljava/lang/Class;", builtin<getClass>},
    {"hashCode", "()I", builtin<identityHash>},
    {"clone", "()Ljava/lang/Object;", builtin<cloneObject>},
    {"wait", "(J)V", builtin<wait>},
    {"notify", "()V", builtin<notify<false>>},
    {"notifyAll", "()V", builtin<notify<true>>},
};
constexpr BuiltinNative kString[] = {{"intern", "()Ljava/lang/String;", builtin<intern>}};
constexpr BuiltinNative kFloat[] = {{"floatToRawIntBits", "(F)I", sameBits}, {"intBitsToFloat", "(I)F", sameBits}};
constexpr BuiltinNative kDouble[] = {{"doubleToRawLongBits", "(D)J", sameBits}, {"longBitsToDouble", "(J)D", sameBits}};
constexpr BuiltinNative kStrictMath[] = {{"sqrt", "(D)D", builtin<squareRoot>}};

constexpr BuiltinClass kClasses[] = {
    {"java/lang/Object", kObject}, {"java/lang/String", kString},         {"java/lang/Float", kFloat},
    {"java/lang/Double", kDouble}, {"java/lang/StrictMath", kStrictMath},
};

}  // namespace

std::span<const BuiltinClass> objectBuiltins() { return kClasses; }

SIPHON_EXPORT jstring JVM_InternString(JNIEnv* env, jstring string) {
  if (string == nullptr) return nullptr;
  return enterVm<jstring>(env, [&](Thread& thread) { return intern(thread, handleOf<String>(string).get()); });
}

}  // namespace siphon
