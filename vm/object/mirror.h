#pragma once

#include "vm/object/class.h"
#include "vm/object/known.h"

namespace siphon {

/// The class that a java.lang.Class object stands for.
inline Class* classOfMirror(const Object* mirror) { return mirror->get<Compact<Class>>(offsets.Class_vmClass); }

inline Class& primitiveClass(BasicType type) { return *primitiveClasses[static_cast<size_t>(type)]; }
/// These exist from the start.
inline Class& primitiveArrayClass(BasicType element) { return *primitiveClass(element).arrayClass; }

/// In bytes. `type` is given apart because a collector may have overwritten the header.
inline size_t objectSize(const Object* object, const Class& type) {
  if (type.isArray()) return Array::sizeFor(static_cast<const Array*>(object)->length(), type.elementShift);
  return type.objectKind == ObjectKind::kMirror ? object->get<uint32_t>(offsets.Class_vmSize) : type.instanceSize;
}

inline bool isInstance(const Object* object, const Class& type) {
  return object != nullptr && object->type()->isSubtypeOf(type);
}

}  // namespace siphon
