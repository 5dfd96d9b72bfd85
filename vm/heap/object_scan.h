#pragma once

#include "vm/heap/space.h"
#include "vm/object/mirror.h"

// How the collectors see an object. `type` is given apart because the header may have been overwritten.
namespace siphon {

inline size_t objectWords(const Object* object, const Class& type) { return toWords(objectSize(object, type)); }

inline bool isReference(const Class& type) { return type.objectKind >= ObjectKind::kSoftReference; }
inline Ref* referentSlot(const Object* reference) { return reference->addressAt<Ref>(offsets.Reference_referent); }

/// Calls `action(first, end)` for each run of reference slots, but for the referent of a Reference.
template <typename Action>
[[gnu::always_inline]] inline void forEachStrongRun(const Object* object, const Class& type, Action&& action) {
  if (type.objectKind == ObjectKind::kObjectArray) {
    const auto* array = static_cast<const Array*>(object);
    return action(array->data<Ref>(), array->data<Ref>() + array->length());
  }
  auto visitRun = [&](RefRun run) __attribute__((always_inline)) {
    action(object->addressAt<Ref>(run.offset), object->addressAt<Ref>(run.offset) + run.count);
  };
  for (RefRun run : type.refRuns) visitRun(run);
  if (type.objectKind == ObjectKind::kMirror) [[unlikely]] {
    if (const Class* described = classOfMirror(object)) visitRun(described->staticRefs);
  }
}

template <typename Action>
[[gnu::always_inline]] inline void forEachRun(const Object* object, const Class& type, Action&& action) {
  forEachStrongRun(object, type, action);
  if (isReference(type)) [[unlikely]]
    action(referentSlot(object), referentSlot(object) + 1);
}

/// Calls `action(object, type)` for each object that starts in the range. `begin` is that of an object or in a hole.
template <typename Action>
[[gnu::always_inline]] inline void forEachObjectIn(WordAddress begin, WordAddress end, Action&& action) {
  for (WordAddress address = begin; address < end;) {
    Object* object = objectAt(address);
    if (const Class* type = object->type()) [[likely]] {
      address += objectWords(object, *type);
      action(object, *type);
    } else {
      address++;
    }
  }
}

}  // namespace siphon
