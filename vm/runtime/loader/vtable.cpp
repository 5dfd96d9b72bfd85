// Virtual dispatch (JVMS 5.4.5), and the facts about it that compiled code assumes.
//
// A method overrides a slot if it can override any method that has been in it, further up the hierarchy. Its own index
// is a slot that exactly its own overriders will take. So a package-private method may fill a public method's slot, and
// still need a new one.
#include "vm/runtime/deoptimization.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/loader/class_building.h"
#include "vm/thread/vm_mutex.h"

namespace siphon {
namespace {

/// Held from the change of a fact until its dependents are invalid, so that no other thread goes ahead in between.
constinit std::mutex hierarchyMutex;

bool isVirtual(const Method& method) { return !method.isStatic() && !method.isPrivate() && !method.isConstructor(); }

bool isInheritedEverywhere(const Method& method) { return method.isPublic() || method.isProtected(); }

bool canOverride(const Class& type, const Method& inherited) {
  return isInheritedEverywhere(inherited) || inherited.holder->package == type.package;
}

bool overridesSlot(const Class& type, int slot) {
  for (const Class* above = type.super; above != nullptr && slot < above->vtableLength; above = above->super) {
    if (canOverride(type, *above->vtable()[slot])) return true;
  }
  return false;
}

bool canShareSlot(const Method& method, const Method& inherited, int slot) {
  return isInheritedEverywhere(method) || (!isInheritedEverywhere(inherited) && inherited.vtableIndex == slot &&
                                           inherited.holder->package == method.holder->package);
}

Result<void> inheritSlots(Thread& thread, Class& type) {
  for (int slot = 0; slot < type.super->vtableLength; slot++) {
    Method& inherited = *type.super->vtable()[slot];
    Method* own = type.findMethodLike(inherited);
    const bool overrides = own != nullptr && isVirtual(*own) && overridesSlot(type, slot);
    type.vtable()[slot] = overrides ? own : &inherited;
    if (!overrides) continue;
    if (inherited.isFinal() && canOverride(type, inherited)) {
      return throwNew(thread, KnownClass::kIncompatibleClassChangeError, "class {} overrides final method {}",
                      type.externalName(), inherited.qualifiedName());
    }
    if (own->vtableIndex == Method::kNoVtableIndex && canShareSlot(*own, inherited, slot)) own->vtableIndex = slot;
  }
  type.vtableLength = type.super->vtableLength;
  return {};
}

void breakAssumption(Thread& thread, std::atomic<bool>& fact, const void* key) {
  if (fact.load(std::memory_order_relaxed)) return;
  fact.store(true);
  invalidateDependents(thread, reinterpret_cast<uintptr_t>(key));
}

}  // namespace

Result<void> buildVtable(Thread& thread, Class& type) {
  if (type.super != nullptr) SIPHON_TRY(inheritSlots(thread, type));
  if (type.isInterface()) {
    // It has none: that walk only made sure that it declares none of Object's final methods.
    for (Method& method : type.methods) method.vtableIndex = Method::kNoVtableIndex;
    type.vtableLength = 0;
    return {};
  }
  for (Method& method : type.methods) {
    if (method.vtableIndex != Method::kNoVtableIndex || !isVirtual(method)) continue;
    if (type.vtableLength == Method::kNoVtableIndex) {
      return throwNew(thread, KnownClass::kLinkageError, "class {} has more than {} virtual methods",
                      type.externalName(), type.vtableLength);
    }
    method.vtableIndex = type.vtableLength++;
    type.vtable()[method.vtableIndex] = &method;
  }
  return {};
}

void noteOverrides(Thread& thread, const Class& type) {
  if (type.super == nullptr || type.isInterface()) return;
  const VmLock lock(thread, hierarchyMutex);
  for (int slot = 0; slot < type.super->vtableLength; slot++) {
    Method* inherited = type.super->vtable()[slot];
    if (type.vtable()[slot] != inherited) breakAssumption(thread, inherited->isOverridden, inherited);
  }
}

}  // namespace siphon
