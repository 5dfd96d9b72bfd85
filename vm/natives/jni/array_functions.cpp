#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "vm/heap/heap.h"
#include "vm/natives/jni/function_table.h"
#include "vm/runtime/allocation.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/failed_check.h"
#include "vm/runtime/loader/class_loading.h"

namespace siphon {
namespace {

size_t bytesOf(const Array* array, size_t elements) { return elements << array->type()->elementShift; }

jsize getArrayLength(JNIEnv* env, jarray array) {
  return readFromHeap(env, [&] { return handleOf<Array>(array)->length(); });
}

jobjectArray newFilledArray(JNIEnv* env, jsize length, jclass elementClass, jobject initial) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) -> Result<Object*> {
    SIPHON_TRY(initializeClass(thread, classOf(elementClass)));
    ObjectArray* array = SIPHON_TRY(newObjectArray(thread, classOf(elementClass), length));
    if (const Object* value = handleOf(initial).get()) {
      for (jsize i = 0; i < length; i++) array->put(i, value);
    }
    return array;
  });
}

Result<ObjectArray*> arrayWithIndex(Thread& thread, jobjectArray reference, jsize index) {
  ObjectArray* array = handleOf<ObjectArray>(reference).get();
  if (index < 0 || index >= array->length())
    return throwFailure(thread, {Failure::kIndexOutOfBounds, index, array->length()});
  return array;
}

jobject getObjectElement(JNIEnv* env, jobjectArray array, jsize index) {
  return enterVm<jobject>(env, [&](Thread& thread) -> Result<Object*> {
    return SIPHON_TRY(arrayWithIndex(thread, array, index))->at(index);
  });
}

Thrown throwWrongElement(Thread& thread, const Class& arrayClass, jsize index, const Class& stored) {
  const Class* innermost = arrayClass.component;
  std::string otherDimensions;
  for (; innermost->isArray(); innermost = innermost->component) otherDimensions += "[]";
  return throwNew(thread, KnownClass::kArrayStoreException, "type mismatch: can not store {} to {}[{}]{}",
                  stored.externalName(), innermost->externalName(), index, otherDimensions);
}

void setObjectElement(JNIEnv* env, jobjectArray reference, jsize index, jobject element) {
  enterVm(env, [&](Thread& thread) -> Result<void> {
    ObjectArray* array = SIPHON_TRY(arrayWithIndex(thread, reference, index));
    const Object* value = handleOf(element).get();
    if (value != nullptr && !isInstance(value, *array->type()->component)) {
      return throwWrongElement(thread, *array->type(), index, *value->type());
    }
    array->put(index, value);
    return {};
  });
}

template <BasicType kElement, typename ArrayType>
ArrayType newTypedArray(JNIEnv* env, jsize length) {
  return enterVm<ArrayType>(env, [&](Thread& thread) { return newPrimitiveArray(thread, kElement, length); });
}

void* copyElements(JNIEnv* env, jarray reference) {
  const RunningScope running(env);
  const Array* array = handleOf<Array>(reference).get();
  const size_t size = bytesOf(array, array->length());
  void* copy = std::malloc(std::max<size_t>(size, 1));
  return copy != nullptr ? std::memcpy(copy, array->data<void>(), size) : nullptr;
}

void releaseCopy(JNIEnv* env, jarray reference, void* copy, jint mode) {
  if (mode != JNI_ABORT) {
    const RunningScope running(env);
    const Array* array = handleOf<Array>(reference).get();
    std::memcpy(array->data<void>(), copy, bytesOf(array, array->length()));
  }
  if (mode != JNI_COMMIT) std::free(copy);
}

template <typename T, typename ArrayType>
T* getElements(JNIEnv* env, ArrayType array, jboolean* isCopy) {
  reportCopy(isCopy, true);
  return static_cast<T*>(copyElements(env, array));
}

template <typename T, typename ArrayType>
void releaseElements(JNIEnv* env, ArrayType array, T* elements, jint mode) {
  releaseCopy(env, array, elements, mode);
}

/// Copies between a part of the array and a buffer: out of the array if `to` is given, or else into it.
void copyRegion(JNIEnv* env, jarray reference, jsize start, jsize length, void* to, const void* from) {
  enterVm(env, [&](Thread& thread) -> Result<void> {
    constexpr KnownClass kError = KnownClass::kArrayIndexOutOfBoundsException;
    const Array* array = handleOf<Array>(reference).get();
    if (length < 0) return throwNew(thread, kError, "Length {} is negative", length);
    if (start < 0 || start > array->length() - length) {
      return throwNew(thread, kError, "Array region {}..{} out of bounds for length {}", start, int64_t{start} + length,
                      array->length());
    }
    uint8_t* region = array->data<uint8_t>() + bytesOf(array, start);
    if (length > 0) std::memcpy(to != nullptr ? to : region, to != nullptr ? region : from, bytesOf(array, length));
    return {};
  });
}

template <typename T, typename ArrayType>
void getRegion(JNIEnv* env, ArrayType array, jsize start, jsize length, T* buffer) {
  copyRegion(env, array, start, length, buffer, nullptr);
}

template <typename T, typename ArrayType>
void setRegion(JNIEnv* env, ArrayType array, jsize start, jsize length, const T* buffer) {
  copyRegion(env, array, start, length, nullptr, buffer);
}

void* getCritical(JNIEnv* env, jarray array, jboolean* isCopy) {
  const RunningScope running(env);
  Heap::enterCritical(running.thread);
  reportCopy(isCopy, false);
  return handleOf<Array>(array)->data<void>();
}

void releaseCritical(JNIEnv* env, jarray /*array*/, void* /*elements*/, jint /*mode*/) {
  const RunningScope running(env);
  Heap::exitCritical(running.thread);
}

}  // namespace

void addArrayFunctions(JniTable& table) {
  table.GetArrayLength = getArrayLength;
  table.NewObjectArray = newFilledArray;
  table.GetObjectArrayElement = getObjectElement;
  table.SetObjectArrayElement = setObjectElement;
  table.GetPrimitiveArrayCritical = getCritical;
  table.ReleasePrimitiveArrayCritical = releaseCritical;
#define SIPHON_ADD_TYPED(name, ...)                           \
  table.New##name##Array = newTypedArray<BasicType::k##name>; \
  table.Get##name##ArrayElements = getElements;               \
  table.Release##name##ArrayElements = releaseElements;       \
  table.Get##name##ArrayRegion = getRegion;                   \
  table.Set##name##ArrayRegion = setRegion;
  SIPHON_PRIMITIVE_TYPES(SIPHON_ADD_TYPED)
#undef SIPHON_ADD_TYPED
}

}  // namespace siphon
