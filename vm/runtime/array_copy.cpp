#include "vm/runtime/array_copy.h"

#include <string>

#include "vm/runtime/exceptions.h"

namespace siphon {
namespace {

/// `int` or `object array`, to be followed by brackets.
std::string_view kindName(const Class& arrayClass) {
  return arrayClass.objectKind == ObjectKind::kObjectArray ? "object array" : javaName(arrayClass.elementType);
}

Thrown throwNotAnArray(Thread& thread, std::string_view role, const Class& type) {
  return throwNew(thread, KnownClass::kArrayStoreException, "arraycopy: {} type {} is not an array", role,
                  type.externalName());
}

Thrown throwTypeMismatch(Thread& thread, std::string_view from, std::string_view to) {
  return throwNew(thread, KnownClass::kArrayStoreException, "arraycopy: type mismatch: can not copy {}[] into {}[]",
                  from, to);
}

Thrown throwBadRange(Thread& thread, const Array* from, int32_t fromIndex, const Array* to, int32_t toIndex,
                     int32_t length) {
  constexpr KnownClass kType = KnownClass::kArrayIndexOutOfBoundsException;
  auto outOfBounds = [&](std::string_view what, int64_t index, const Array* array) {
    return throwNew(thread, kType, "arraycopy: {} index {} out of bounds for {}[{}]", what, index,
                    kindName(*array->type()), array->length());
  };
  if (fromIndex < 0) return outOfBounds("source", fromIndex, from);
  if (toIndex < 0) return outOfBounds("destination", toIndex, to);
  if (length < 0) return throwNew(thread, kType, "arraycopy: length {} is negative", length);
  if (!holdsRange(from, fromIndex, length)) return outOfBounds("last source", int64_t{fromIndex} + length, from);
  return outOfBounds("last destination", int64_t{toIndex} + length, to);
}

/// The arrays differ, since their types do. Elements before one that does not fit are copied.
Result<void> copyCheckingEach(Thread& thread, const ObjectArray* from, int32_t fromIndex, ObjectArray* to,
                              int32_t toIndex, int32_t length) {
  const Class& source = *from->type()->component;
  const Class& wanted = *to->type()->component;
  const Ref* elements = from->data<Ref>() + fromIndex;
  Ref* copies = to->data<Ref>() + toIndex;
  int32_t copied = 0;
  for (const Class* fitting = &wanted; copied < length; copied++) {
    const Object* element = barrier::load(elements + copied);
    if (element != nullptr && element->type() != fitting) {
      if (!element->type()->isSubtypeOf(wanted)) break;
      fitting = element->type();
    }
    copies[copied] = Ref::to(element);
  }
  barrier::slotsWritten(copies, copied);
  if (copied == length) return {};
  if (!wanted.isSubtypeOf(source)) return throwTypeMismatch(thread, source.externalName(), wanted.externalName());
  return throwNew(thread, KnownClass::kArrayStoreException,
                  "arraycopy: element type mismatch: can not cast one of the elements of {}[] to the type of the "
                  "destination array, {}",
                  source.externalName(), wanted.externalName());
}

}  // namespace

Result<void> arrayCopy(Thread& thread, Object* from, int32_t fromIndex, Object* to, int32_t toIndex, int32_t length) {
  if (tryArrayCopy(from, fromIndex, to, toIndex, length)) [[likely]] {
    return {};
  }
  if (from == nullptr || to == nullptr) return throwNullPointer(thread);
  const Class& fromType = *from->type();
  const Class& toType = *to->type();
  if (!fromType.isArray()) return throwNotAnArray(thread, "source", fromType);
  if (!toType.isArray()) return throwNotAnArray(thread, "destination", toType);
  if (fromType.elementType != toType.elementType)
    return throwTypeMismatch(thread, kindName(fromType), kindName(toType));

  auto* source = static_cast<Array*>(from);
  auto* target = static_cast<Array*>(to);
  if (!holdsRange(source, fromIndex, length) || !holdsRange(target, toIndex, length)) {
    return throwBadRange(thread, source, fromIndex, target, toIndex, length);
  }
  return copyCheckingEach(thread, static_cast<ObjectArray*>(source), fromIndex, static_cast<ObjectArray*>(target),
                          toIndex, length);
}

}  // namespace siphon
