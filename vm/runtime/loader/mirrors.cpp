// The java.lang.Class objects, and the knot at the start: java.lang.Class has supertypes, whose mirrors are its
// instances.
#include "vm/heap/heap.h"
#include "vm/object/mirror.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/loader/class_building.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/modules/modules.h"

namespace siphon {

Result<void> createMirror(Thread& thread, Class& type, Handle<> protectionDomain, Handle<> classData) {
  Class* mirrorClass = known(KnownClass::kClass);
  if (mirrorClass == nullptr) return {};
  const uint32_t size = layOutStaticFields(type, mirrorClass->instanceSize);
  Object* mirror = Heap::allocate(thread, *mirrorClass, size);
  if (mirror == nullptr) return throwOutOfMemory(thread, Exhausted::kHeap);
  mirror->set(offsets.Class_vmSize, size);
  mirror->set(offsets.Class_vmClass, compactAddress(&type));
  mirror->setObject(offsets.Class_classLoader, javaLoaderOf(*type.loader()));
  mirror->setObject(offsets.Class_module, javaModuleOf(moduleOf(type)));
  mirror->setObject(offsets.Class_protectionDomain, protectionDomain.get());
  mirror->setObject(offsets.Class_classData, classData.get());
  if (type.isArray()) mirror->setObject(offsets.Class_componentType, type.component->mirror());
  type.mirrorSlot = type.unit->addRoot(mirror);
  return {};
}

Result<void> loadCoreClasses(Thread& thread) {
  SIPHON_TRY(loadKnown(thread, KnownClass::kClass));
  bool complete = true;
  forEachLoadedClass([&](Class& type) { complete = complete && createMirror(thread, type).ok(); });
  if (!complete) return Thrown{};
  for (const KnownClass id : {KnownClass::kString, KnownClass::kCloneable, KnownClass::kClassLoader}) {
    SIPHON_TRY(loadKnown(thread, id));
  }
  return createPrimitiveClasses(thread);
}

}  // namespace siphon
