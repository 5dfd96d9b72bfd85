#include "vm/runtime/allocation.h"

#include <cstring>

#include "vm/heap/heap.h"
#include "vm/object/mirror.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/failed_check.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/loader/class_loading.h"

namespace siphon {
namespace {

Thrown throwHeapExhausted(Thread& thread) {
  return throwOutOfMemory(thread, Heap::failedForOverhead() ? Exhausted::kGcOverhead : Exhausted::kHeap);
}

Result<Object*> allocate(Thread& thread, Class& type, size_t bytes) {
  Object* object = Heap::allocate(thread, type, bytes);
  if (object == nullptr) [[unlikely]]
    return throwHeapExhausted(thread);
  return object;
}

Thrown throwNegativeLength(Thread& thread, int32_t length) {
  return throwFailure(thread, {Failure::kNegativeLength, length});
}

Result<Array*> newNestedArrays(Thread& thread, Class& arrayClass, std::span<const int32_t> lengths) {
  Array* array = SIPHON_TRY(newArray(thread, arrayClass, lengths.front()));
  if (lengths.size() == 1) return array;
  const HandleScope scope(thread);
  const Handle<ObjectArray> outer = thread.handle(static_cast<ObjectArray*>(array));
  for (int32_t i = 0; i < lengths.front(); i++) {
    const Array* inner = SIPHON_TRY(newNestedArrays(thread, *arrayClass.component, lengths.subspan(1)));
    outer->put(i, inner);
  }
  return outer.get();
}

/// The collector could not tell a copy of a Reference from one that it has already dealt with.
bool isCloneable(const Class& type) {
  if (type.isArray()) return true;
  const Class* cloneable = known(KnownClass::kCloneable);
  return cloneable != nullptr && type.isSubtypeOf(*cloneable) && type.objectKind < ObjectKind::kSoftReference;
}

}  // namespace

Result<Object*> newInstance(Thread& thread, Class& type) { return allocate(thread, type, type.instanceSize); }

Array* newArrayOrNull(Thread& thread, Class& arrayClass, int32_t length, int32_t filled) {
  const int shift = arrayClass.elementShift;
  auto* array = static_cast<Array*>(
      Heap::allocate(thread, arrayClass, Array::sizeFor(length, shift), static_cast<size_t>(filled) << shift));
  if (array != nullptr) array->set(Array::kLengthOffset, length);
  return array;
}

Result<Array*> newArray(Thread& thread, Class& arrayClass, int32_t length, int32_t filled) {
  if (length < 0) return throwNegativeLength(thread, length);
  if (length > Array::kMaxLength) return throwOutOfMemory(thread, Exhausted::kArraySize);
  if (Array* array = newArrayOrNull(thread, arrayClass, length, filled)) return array;
  return throwHeapExhausted(thread);
}

Result<Array*> newPrimitiveArray(Thread& thread, BasicType element, int32_t length) {
  return newArray(thread, primitiveArrayClass(element), length);
}

Result<ObjectArray*> newObjectArray(Thread& thread, Class& element, int32_t length) {
  Class* arrayClass = SIPHON_TRY(arrayClassOf(thread, element));
  return static_cast<ObjectArray*>(SIPHON_TRY(newArray(thread, *arrayClass, length)));
}

Result<Array*> newMultiArray(Thread& thread, Class& arrayClass, std::span<const int32_t> lengths) {
  for (const int32_t length : lengths) {
    if (length < 0) return throwNegativeLength(thread, length);
  }
  return newNestedArrays(thread, arrayClass, lengths);
}

Result<Object*> copyObject(Thread& thread, Handle<> object) {
  Class& type = *object->type();
  const size_t size = objectSize(object.get(), type);
  Object* copy = SIPHON_TRY(allocate(thread, type, size));
  const size_t bodySize = size - Object::kHeaderSize;
  std::memcpy(copy->addressAt<char>(Object::kHeaderSize), object->addressAt<char>(Object::kHeaderSize), bodySize);
  if (type.objectKind != ObjectKind::kPrimitiveArray && !Heap::isYoung(copy)) {
    barrier::slotsWritten(copy->addressAt<Ref>(Object::kHeaderSize), bodySize / sizeof(Ref));
  }
  return copy;
}

Result<Object*> cloneObject(Thread& thread, Handle<> object) {
  const Class& type = *object->type();
  if (!isCloneable(type)) return throwWithMessage(thread, KnownClass::kCloneNotSupportedException, type.externalName());
  Object* copy = SIPHON_TRY(copyObject(thread, object));
  if (!type.hasFinalizer) return copy;
  const HandleScope scope(thread);
  const Handle<> finalizable = thread.handle(copy);
  SIPHON_TRY(registerFinalizer(thread, finalizable));
  return finalizable.get();
}

Result<void> registerFinalizer(Thread& thread, Handle<> object) {
  Class* finalizer = SIPHON_TRY(loadKnown(thread, KnownClass::kFinalizer));
  SIPHON_TRY(callStatic(thread, *finalizer, "register", "(Ljava/lang/Object;)V", {object}));
  return {};
}

}  // namespace siphon
