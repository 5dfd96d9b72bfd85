// java.lang.reflect.Array.
#include <vector>

#include "vm/natives/jni/function_table.h"
#include "vm/natives/reflect/reflection_natives.h"
#include "vm/runtime/allocation.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/failed_check.h"
#include "vm/runtime/loader/class_loading.h"

namespace siphon {
namespace {

constexpr size_t kMaxDimensions = 255;
constexpr KnownClass kBadArgument = KnownClass::kIllegalArgumentException;

Result<int32_t> getLength(Thread& thread, Object* array) {
  if (array == nullptr) return throwNullPointer(thread);
  if (!array->type()->isArray()) return throwNew(thread, kBadArgument, "Argument is not an array");
  return static_cast<Array*>(array)->length();
}

/// Where an element is, once the array and the index have been checked.
Result<size_t> elementOffset(Thread& thread, Object* array, int32_t index, bool mustBePrimitive = false) {
  const int32_t length = SIPHON_TRY(getLength(thread, array));
  if (mustBePrimitive && array->type()->objectKind != ObjectKind::kPrimitiveArray) {
    return throwNew(thread, kBadArgument, "Argument is not an array of primitive type");
  }
  if (index < 0 || index >= length) return throwNew(thread, KnownClass::kArrayIndexOutOfBoundsException);
  return Array::kDataOffset + (static_cast<size_t>(index) << array->type()->elementShift);
}

Result<Object*> get(Thread& thread, Object* array, int32_t index) {
  const size_t offset = SIPHON_TRY(elementOffset(thread, array, index));
  const BasicType type = array->type()->elementType;
  return box(thread, type, array->getValue(offset, type));
}

Result<void> set(Thread& thread, Object* array, int32_t index, Object* element) {
  const size_t offset = SIPHON_TRY(elementOffset(thread, array, index));
  const BasicType type = array->type()->elementType;
  if (type != BasicType::kReference) {
    const Value value = SIPHON_TRY(unboxArgument(thread, element, type));
    array->setValue(offset, type, value);
  } else if (element == nullptr || isInstance(element, *array->type()->component)) {
    array->setObject(offset, element);
  } else {
    return throwNew(thread, kBadArgument, "array element type mismatch");
  }
  return {};
}

/// The class with `added` more dimensions than `element`.
Result<Class*> arrayClassFor(Thread& thread, Class& element, size_t added) {
  const size_t dimensions = element.isArray() ? element.name.find_first_not_of('[') : 0;
  if (&element == &primitiveClass(BasicType::kVoid) || added == 0 || dimensions + added > kMaxDimensions) {
    return throwNew(thread, kBadArgument);
  }
  Class* type = &element;
  for (size_t i = 0; i < added; i++) type = SIPHON_TRY(arrayClassOf(thread, *type));
  return type;
}

Result<void> checkLength(Thread& thread, int32_t length) {
  return length >= 0 ? Result<void>() : throwFailure(thread, {Failure::kNegativeLength, length});
}

Result<Array*> newArrayOf(Thread& thread, Object* elementMirror, int32_t length) {
  if (elementMirror == nullptr) return throwNullPointer(thread);
  Class& element = *classOfMirror(elementMirror);
  SIPHON_TRY(checkLength(thread, length));
  Class* type =
      element.arrayClass != nullptr ? element.arrayClass.get() : SIPHON_TRY(arrayClassFor(thread, element, 1));
  return newArray(thread, *type, length);
}

constexpr BuiltinNative kArray[] = {
    {"getLength", "(Ljava/lang/Object;)I", builtin<getLength>},
    {"get", "(Ljava/lang/Object;I)Ljava/lang/Object;", builtin<get>},
    {"set", "(Ljava/lang/Object;ILjava/lang/Object;)V", builtin<set>},
    {"newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;", builtin<newArrayOf>},
};

}  // namespace

std::span<const BuiltinNative> reflectArrayNatives() { return kArray; }

SIPHON_EXPORT jint JVM_GetArrayLength(JNIEnv* env, jobject array) {
  return enterVm<jint>(env, [&](Thread& thread) { return getLength(thread, handleOf(array).get()); });
}

SIPHON_EXPORT jobject JVM_GetArrayElement(JNIEnv* env, jobject array, jint index) {
  return enterVm<jobject>(env, [&](Thread& thread) { return get(thread, handleOf(array).get(), index); });
}

SIPHON_EXPORT void JVM_SetArrayElement(JNIEnv* env, jobject array, jint index, jobject element) {
  enterVm(env, [&](Thread& thread) { return set(thread, handleOf(array).get(), index, handleOf(element).get()); });
}

/// The type codes of this function and the next are those of BasicType.
SIPHON_EXPORT jvalue JVM_GetPrimitiveArrayElement(JNIEnv* env, jobject reference, jint index, jint wantedType) {
  return {.j = enterVm<jlong>(env, [&](Thread& thread) -> Result<int64_t> {
            Object* array = handleOf(reference).get();
            const size_t offset = SIPHON_TRY(elementOffset(thread, array, index, /*mustBePrimitive=*/true));
            const BasicType type = array->type()->elementType;
            const TypedValue element{type, array->getValue(offset, type)};
            return SIPHON_TRY(widenArgument(thread, element, static_cast<BasicType>(wantedType))).asLong();
          })};
}

SIPHON_EXPORT void JVM_SetPrimitiveArrayElement(JNIEnv* env, jobject reference, jint index, jvalue element,
                                                unsigned char typeCode) {
  enterVm(env, [&](Thread& thread) -> Result<void> {
    Object* array = handleOf(reference).get();
    const size_t offset = SIPHON_TRY(elementOffset(thread, array, index, /*mustBePrimitive=*/true));
    const auto given = static_cast<BasicType>(typeCode);
    const BasicType type = array->type()->elementType;
    const Value value = SIPHON_TRY(widenArgument(thread, {given, fromJniPrimitive(given, element)}, type));
    array->setValue(offset, type, value);
    return {};
  });
}

SIPHON_EXPORT jobject JVM_NewArray(JNIEnv* env, jclass element, jint length) {
  return enterVm<jobject>(env, [&](Thread& thread) { return newArrayOf(thread, handleOf(element).get(), length); });
}

SIPHON_EXPORT jobject JVM_NewMultiArray(JNIEnv* env, jclass element, jintArray dimensions) {
  return enterVm<jobject>(env, [&](Thread& thread) -> Result<Array*> {
    const Array* given = handleOf<Array>(dimensions).get();
    if (given == nullptr || element == nullptr) return throwNullPointer(thread);
    const std::vector<int32_t> lengths(given->data<int32_t>(), given->data<int32_t>() + given->length());
    for (const int32_t length : lengths) SIPHON_TRY(checkLength(thread, length));
    Class* type = SIPHON_TRY(arrayClassFor(thread, classOf(element), lengths.size()));
    return newMultiArray(thread, *type, lengths);
  });
}

}  // namespace siphon
