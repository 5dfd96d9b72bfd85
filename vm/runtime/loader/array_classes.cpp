// The classes that have no class file: arrays and primitive types.
#include <algorithm>
#include <mutex>
#include <vector>

#include "vm/object/mirror.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/loader/class_building.h"
#include "vm/runtime/loader/class_identity.h"
#include "vm/runtime/loader/class_loader.h"
#include "vm/runtime/loader/class_loading.h"

namespace siphon {
namespace {

using namespace classfile;

constexpr size_t kMaxDimensions = 255;

constinit std::mutex publicationMutex;
/// Cloneable and Serializable.
constinit std::span<Compact<Class>> arrayInterfaces;

std::string arrayName(const Class& component) {
  if (component.isPrimitive) return {'[', descriptorChar(component.elementType)};
  return component.isArray() ? '[' + std::string(component.name) : "[L" + std::string(component.name) + ';';
}

/// The nearest supertype of an array class that is neither an interface nor an array of one.
Result<Class*> parentOfArrayOf(Thread& thread, Class& component) {
  if (component.super == nullptr) return known(KnownClass::kObject);
  Class* parent =
      component.isArray() ? SIPHON_TRY(parentOfArrayOf(thread, *component.component)) : component.super.get();
  return arrayClassOf(thread, *parent);
}

/// An array of T is a subtype of the arrays of all supertypes of T, so those have to exist.
Result<std::vector<Compact<Class>>> secondarySupersOfArrayOf(Thread& thread, const Class& component) {
  std::vector<Compact<Class>> supertypes(arrayInterfaces.begin(), arrayInterfaces.end());
  for (Class* supertype : secondarySupersOf(component)) {
    if (supertype == nullptr || supertype == &component) continue;
    supertypes.emplace_back(SIPHON_TRY(arrayClassOf(thread, *supertype)));
  }
  return supertypes;
}

Result<Class*> createArrayClass(Thread& thread, Class& component) {
  const Class* parent = SIPHON_TRY(parentOfArrayOf(thread, component));
  const std::vector<Compact<Class>> secondarySupers = SIPHON_TRY(secondarySupersOfArrayOf(thread, component));
  Class& object = *known(KnownClass::kObject);
  Class& type = allocateClass(*component.unit, arrayName(component), object.vtableLength);
  type.objectKind = component.isPrimitive ? ObjectKind::kPrimitiveArray : ObjectKind::kObjectArray;
  type.elementType = component.isPrimitive ? component.elementType : BasicType::kReference;
  type.elementShift = sizeShift(type.elementType);
  type.accessFlags = (component.accessFlags & kAccPublic) | kAccAbstract | kAccFinal;
  type.state = ClassState::kInitialized;
  type.super = &object;
  type.component = &component;
  type.package = component.package;
  type.interfaces = arrayInterfaces;
  type.vtableLength = object.vtableLength;
  std::copy_n(object.vtable(), object.vtableLength, type.vtable());
  buildSubtypeTables(type, parent, secondarySupers, component.depth == Class::kSecondary);
  SIPHON_TRY(createMirror(thread, type));
  return &type;
}

Result<Class*> createPrimitiveClass(Thread& thread, BasicType basicType) {
  Class& type = allocateClass(bootLoader().unit(), javaName(basicType), 0);
  type.isPrimitive = true;
  type.elementType = basicType;
  type.accessFlags = kAccPublic | kAccAbstract | kAccFinal;
  type.state = ClassState::kInitialized;
  buildSubtypeTables(type, nullptr, {}, false);
  SIPHON_TRY(createMirror(thread, type));
  identifyArrayOrPrimitive(type);
  return primitiveClasses[static_cast<size_t>(basicType)] = &type;
}

}  // namespace

Result<Class*> arrayClassOf(Thread& thread, Class& component) {
  if (Class* type = component.arrayClass) return type;
  if (&component == primitiveClasses[static_cast<size_t>(BasicType::kVoid)] ||
      component.name.find_first_not_of('[') >= kMaxDimensions) {
    return throwNew(thread, KnownClass::kIllegalArgumentException);
  }
  if (!thread.hasStackRoom()) return throwStackOverflow(thread);
  const HandleScope scope(thread);
  thread.handle(component.mirror());
  Class* type = SIPHON_TRY(createArrayClass(thread, component));

  // Of threads that made one at the same time, the first wins.
  const std::lock_guard lock(publicationMutex);
  if (component.arrayClass == nullptr) {
    identifyArrayOrPrimitive(*type);
    type->unit->addClass(*type);
    component.arrayClass = type;
  }
  return component.arrayClass.get();
}

Result<void> createPrimitiveClasses(Thread& thread) {
  arrayInterfaces = bootLoader().unit().makeArray<Compact<Class>>(2);
  arrayInterfaces[0] = known(KnownClass::kCloneable);
  arrayInterfaces[1] = known(KnownClass::kSerializable);

  SIPHON_TRY(createPrimitiveClass(thread, BasicType::kVoid));
  for (auto code = static_cast<uint8_t>(BasicType::kBoolean); isPrimitive(BasicType{code}); code++) {
    Class* type = SIPHON_TRY(createPrimitiveClass(thread, BasicType{code}));
    SIPHON_TRY(arrayClassOf(thread, *type));
  }
  return {};
}

}  // namespace siphon
