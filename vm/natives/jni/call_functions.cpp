// Call<Type>Method and NewObject, in all their forms.
#include <alloca.h>

#include <cstdarg>
#include <memory>

#include "vm/natives/jni/function_table.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/reflection.h"

namespace siphon {
namespace {

enum class CallKind : uint8_t { kVirtual, kNonvirtual, kStatic, kNew };

/// The arguments as C code gave them: in an array, or else in a va_list.
class ArgumentReader {
 public:
  explicit ArgumentReader(const jvalue* array) : array_(array) {}
  explicit ArgumentReader(va_list list) : isList_(true) { va_copy(list_, list); }
  ArgumentReader(const ArgumentReader&) = delete;
  ~ArgumentReader() {
    if (isList_) va_end(list_);
  }

  Argument next(BasicType type) {
    const jvalue value = isList_ ? nextOfList(type) : *array_++;
    if (type == BasicType::kReference) return handleOf(value.l);
    Argument argument;
    argument.value = fromJniPrimitive(type, value);
    argument.slots = slotCount(type);
    return argument;
  }

 private:
  /// C has promoted the narrow types to int and double.
  jvalue nextOfList(BasicType type) {
    switch (type) {
      case BasicType::kReference:
        return {.l = va_arg(list_, jobject)};
      case BasicType::kLong:
        return {.j = va_arg(list_, jlong)};
      case BasicType::kFloat:
        return {.f = static_cast<float>(va_arg(list_, double))};
      case BasicType::kDouble:
        return {.d = va_arg(list_, double)};
      default:
        return {.i = va_arg(list_, jint)};
    }
  }

  const jvalue* array_ = nullptr;
  bool isList_ = false;
  va_list list_;
};

Result<Value> invoke(Thread& thread, bool isVirtual, Handle<> receiver, Method& method, ArgumentReader& reader) {
  auto* arguments = static_cast<Argument*>(alloca(method.argumentSlots * sizeof(Argument)));
  size_t count = 0;
  if (method.isStatic()) {
    SIPHON_TRY(initializeClass(thread, *method.holder));
  } else {
    if (receiver.isNull()) return throwNullPointer(thread);
    std::construct_at(arguments + count++, receiver);
  }
  for (auto [type, text] : classfile::MethodDescriptor(method.descriptor())) {
    std::construct_at(arguments + count++, reader.next(type));
  }
  const bool selects = isVirtual && !method.isStatic();
  return selects ? callVirtual(thread, method, {arguments, count}) : callMethod(thread, method, {arguments, count});
}

/// `subject` is the receiver or the class.
jvalue callFromC(JNIEnv* env, CallKind kind, jobject subject, jmethodID id, ArgumentReader&& reader) {
  Method& method = methodOf(id);
  if (kind == CallKind::kNew) {
    return {.l = enterVm<jobject>(env, [&](Thread& thread) -> Result<Object*> {
              Handle<> object = thread.handle(SIPHON_TRY(allocateReflectively(thread, classOf(jclass(subject)))));
              SIPHON_TRY(invoke(thread, /*isVirtual=*/false, object, method, reader));
              return object.get();
            })};
  }
  auto call = [&](Thread& thread) {
    return invoke(thread, kind == CallKind::kVirtual, handleOf(subject), method, reader).valueOrDefault();
  };
  if (method.returnType == BasicType::kReference) {
    return {.l = enterVm<jobject>(env, [&](Thread& thread) { return call(thread).asObject(); })};
  }
  return {.j = enterVm<jlong>(env, [&](Thread& thread) { return call(thread).asLong(); })};
}

/// The three forms of one call. A nonvirtual one has a class after the receiver, which the method id makes needless.
template <CallKind kKind, typename T, typename Subject, typename... Unused>
struct Forms {
  static T withArray(JNIEnv* env, Subject subject, Unused... /*type*/, jmethodID id, const jvalue* array) {
    return memberOf<T>(callFromC(env, kKind, subject, id, ArgumentReader(array)));
  }
  static T withList(JNIEnv* env, Subject subject, Unused... /*type*/, jmethodID id, va_list list) {
    return memberOf<T>(callFromC(env, kKind, subject, id, ArgumentReader(list)));
  }
  static T variadic(JNIEnv* env, Subject subject, Unused... /*type*/, jmethodID id, ...) {
    va_list list;
    va_start(list, id);
    const jvalue result = callFromC(env, kKind, subject, id, ArgumentReader(list));
    va_end(list);
    return memberOf<T>(result);
  }
};

template <typename T>
using VirtualForms = Forms<CallKind::kVirtual, T, jobject>;
template <typename T>
using NonvirtualForms = Forms<CallKind::kNonvirtual, T, jobject, jclass>;
template <typename T>
using StaticForms = Forms<CallKind::kStatic, T, jclass>;
using NewForms = Forms<CallKind::kNew, jobject, jclass>;

template <typename T, typename... Parameters>
T resultOf(T (*)(Parameters...));

}  // namespace

Value fromJniPrimitive(BasicType type, const jvalue& value) {
  switch (type) {
    case BasicType::kBoolean:
      return Value::ofInt(value.z != 0 ? 1 : 0);
    case BasicType::kByte:
      return Value::ofInt(value.b);
    case BasicType::kChar:
      return Value::ofInt(value.c);
    case BasicType::kShort:
      return Value::ofInt(value.s);
    case BasicType::kInt:
    case BasicType::kFloat:
      return Value::ofInt(value.i);
    default:
      return Value::ofLong(value.j);
  }
}

void addCallFunctions(JniTable& table) {
#define SIPHON_ADD_FORMS(slot, forms) \
  table.slot = forms::variadic;       \
  table.slot##V = forms::withList;    \
  table.slot##A = forms::withArray;
#define SIPHON_ADD_CALLS(name, ...)                                       \
  {                                                                       \
    using Type = decltype(resultOf(table.Call##name##MethodA));           \
    SIPHON_ADD_FORMS(Call##name##Method, VirtualForms<Type>)              \
    SIPHON_ADD_FORMS(CallNonvirtual##name##Method, NonvirtualForms<Type>) \
    SIPHON_ADD_FORMS(CallStatic##name##Method, StaticForms<Type>)         \
  }
  SIPHON_PRIMITIVE_TYPES(SIPHON_ADD_CALLS)
  SIPHON_ADD_CALLS(Object)
  SIPHON_ADD_CALLS(Void)
  SIPHON_ADD_FORMS(NewObject, NewForms)
#undef SIPHON_ADD_CALLS
#undef SIPHON_ADD_FORMS
}

}  // namespace siphon
