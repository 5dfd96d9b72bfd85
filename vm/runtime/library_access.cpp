#include "vm/runtime/library_access.h"

#include "vm/runtime/allocation.h"
#include "vm/runtime/loader/class_loading.h"

namespace siphon {

Result<Class*> LibraryClass::load(Thread& thread) {
  Class* type = type_.load(std::memory_order_acquire);
  if (type == nullptr) {
    type = SIPHON_TRY(loadClass(thread, bootLoader(), name_));
    type_.store(type, std::memory_order_release);
  }
  return type;
}

Result<Class*> LibraryClass::initialize(Thread& thread) {
  Class* type = SIPHON_TRY(load(thread));
  SIPHON_TRY(initializeClass(thread, *type));
  return type;
}

Result<Object*> LibraryClass::allocate(Thread& thread) {
  Class* type = SIPHON_TRY(initialize(thread));
  return newInstance(thread, *type);
}

uint32_t LibraryField::find(const Class& type) {
  for (const Class* owner = &type; owner != nullptr; owner = owner->super) {
    if (owner->name != owner_) continue;
    for (const Field& field : owner->fields) {
      if (field.isStatic() || field.name() != name_) continue;
      offset_.store(field.offset, std::memory_order_relaxed);
      return field.offset;
    }
  }
  fatal("an instance of {} has no field {}.{}", type.name, owner_, name_);
}

}  // namespace siphon
