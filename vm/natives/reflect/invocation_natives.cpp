// Method.invoke() and Constructor.newInstance(), until the library has generated an accessor for the member.
#include <vector>

#include "vm/natives/jni_entry.h"
#include "vm/natives/reflect/reflection_natives.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/reflection.h"

namespace siphon {
namespace {

Thrown throwBadArgument(Thread& thread, std::string_view message) {
  return throwWithMessage(thread, KnownClass::kIllegalArgumentException, message);
}

Result<Argument> convertArgument(Thread& thread, Object* given, const Class& wanted) {
  if (!wanted.isPrimitive) {
    if (given != nullptr && !isInstance(given, wanted)) return throwBadArgument(thread, "argument type mismatch");
    return Argument(thread.handle(given));
  }
  Argument argument;
  argument.value = SIPHON_TRY(unboxArgument(thread, given, wanted.elementType));
  argument.slots = slotCount(wanted.elementType);
  return argument;
}

Result<Value> wrapPendingException(Thread& thread) {
  Handle<> cause = thread.handle(thread.takeException());
  Class* type = SIPHON_TRY(loadKnown(thread, KnownClass::kInvocationTargetException));
  return throwObject(thread, SIPHON_TRY(construct(thread, *type, "(Ljava/lang/Throwable;)V", {cause})));
}

/// The holder is initialised and the receiver is checked.
Result<Value> invokeChecked(Thread& thread, Handle<> executable, Handle<> receiver, Handle<ObjectArray> given) {
  Method& method = methodOfReflected(executable.get());
  const ObjectArray* types = parameterTypesOfReflected(executable.get());
  const int32_t count = given.isNull() ? 0 : given->length();
  if (count != types->length()) return throwBadArgument(thread, "wrong number of arguments");

  std::vector<Argument> arguments;
  arguments.reserve(count + 1);
  if (!method.isStatic()) arguments.emplace_back(receiver);
  for (int32_t i = 0; i < count; i++) {
    arguments.push_back(SIPHON_TRY(convertArgument(thread, given->at(i), *classOfMirror(types->at(i)))));
  }
  const Result<Value> result =
      method.isStatic() ? callMethod(thread, method, arguments) : callVirtual(thread, method, arguments);
  return result.ok() ? result : wrapPendingException(thread);
}

Result<Object*> invokeMethod(Thread& thread, Handle<> reflected, Handle<> receiver, Handle<ObjectArray> arguments) {
  const Method& method = methodOfReflected(reflected.get());
  SIPHON_TRY(initializeClass(thread, *method.holder));
  if (!method.isStatic()) {
    if (receiver.isNull()) return throwNullPointer(thread);
    if (!isInstance(receiver.get(), *method.holder)) {
      return throwBadArgument(thread, "object is not an instance of declaring class");
    }
  }
  return box(thread, method.returnType, SIPHON_TRY(invokeChecked(thread, reflected, receiver, arguments)));
}

Result<Object*> invokeConstructor(Thread& thread, Handle<> reflected, Handle<ObjectArray> arguments) {
  Handle<> object = thread.handle(SIPHON_TRY(allocateReflectively(thread, *methodOfReflected(reflected.get()).holder)));
  SIPHON_TRY(invokeChecked(thread, reflected, object, arguments));
  return object.get();
}

constexpr BuiltinNative kMethodAccessor[] = {
    {"invoke0", "(Ljava/lang/reflect/Method;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;",
     builtin<invokeMethod>},
};
constexpr BuiltinNative kConstructorAccessor[] = {
    {"newInstance0", "(Ljava/lang/reflect/Constructor;[Ljava/lang/Object;)Ljava/lang/Object;",
     builtin<invokeConstructor>},
};

}  // namespace

Result<Value> widenArgument(Thread& thread, TypedValue from, BasicType to) {
  const std::optional<Value> widened = widen(from, to);
  if (!widened) return throwBadArgument(thread, "argument type mismatch");
  return *widened;
}

Result<Value> unboxArgument(Thread& thread, const Object* box, BasicType to) {
  if (box == nullptr) return throwNew(thread, KnownClass::kIllegalArgumentException);
  return widenArgument(thread, unbox(box), to);
}

std::span<const BuiltinClass> reflectionBuiltins() {
  static const BuiltinClass kClasses[] = {
      {"jdk/internal/reflect/NativeMethodAccessorImpl", kMethodAccessor},
      {"jdk/internal/reflect/NativeConstructorAccessorImpl", kConstructorAccessor},
      {"java/lang/reflect/Array", reflectArrayNatives()},
  };
  return kClasses;
}

SIPHON_EXPORT jobject JVM_InvokeMethod(JNIEnv* env, jobject method, jobject receiver, jobjectArray arguments) {
  return enterVm<jobject>(env, [&](Thread& thread) {
    return invokeMethod(thread, handleOf(method), handleOf(receiver), handleOf<ObjectArray>(arguments));
  });
}

SIPHON_EXPORT jobject JVM_NewInstanceFromConstructor(JNIEnv* env, jobject constructor, jobjectArray arguments) {
  return enterVm<jobject>(env, [&](Thread& thread) {
    return invokeConstructor(thread, handleOf(constructor), handleOf<ObjectArray>(arguments));
  });
}

}  // namespace siphon
