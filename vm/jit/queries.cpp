#include "vm/jit/queries.h"

#include <algorithm>

#include "vm/object/mirror.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/thread/monitor.h"

namespace siphon::jit {
namespace {

/// System.setIn() and its kin write these final fields.
bool isStandardStream(const Field& field) {
  return field.holder == known(KnownClass::kSystem) && field.descriptor().ends_with("Stream;");
}

}  // namespace

uint32_t Queries::indexOf(Object* object) {
  auto found = std::find_if(objects_.begin(), objects_.end(), [=](Handle<> held) { return held.get() == object; });
  if (found != objects_.end()) return found - objects_.begin() + 1;
  objects_.push_back(thread_.handle(object));
  return objects_.size();
}

void Queries::keepAlive(const Class& type) {
  if (type.isUnloadable) addOnce(unitHolders_, indexOf(type.unit->holder->get()));
}

RefType Queries::declaredType(const Class& context, std::string_view descriptor) const {
  size_t dimensions = descriptor.find_first_not_of('[');
  std::string_view element = descriptor.substr(dimensions);
  Class* type = &primitiveClass(
      classfile::basicTypeOf(element) == BasicType::kReference ? BasicType::kVoid : classfile::basicTypeOf(element));
  if (element.front() == 'L') {
    std::string_view name = classfile::classNameOf(element);
    type = findLoadedClass(name.starts_with("java/lang/") ? bootLoader() : *context.loader(), name);
    // The verifier lets any reference pass for an interface.
    if (type == nullptr || type->isInterface()) return {};
  }
  for (; dimensions > 0 && type != nullptr; dimensions--) type = type->arrayClass;
  return type != nullptr ? RefType::instanceOf(*type) : RefType{};
}

std::optional<Value> Queries::constantValue(const Object& object, const Field& field) {
  // Code behind a check that always fails can ask for the field of any object.
  if (field.isStatic() ? &object != field.holder->mirror() : !isInstance(&object, *field.holder)) return std::nullopt;
  bool isFinal = field.isFinal() && (field.isStatic() ? field.holder->isInitialized() && !isStandardStream(field)
                                                      : field.holder->hasTrustedFinals);
  if (!isFinal && !field.isStable) return std::nullopt;
  Value value = object.getValue(field.offset, field.type);
  if (!isFinal && value.bits == 0) return std::nullopt;
  return value;
}

bool Queries::assumeNotOverridden(const Method& method) {
  if (method.isOverridden) return false;
  addOnce(notOverridden_, &method);
  return true;
}

Object* Queries::assumeCallSiteTarget(Object* callSite) {
  Object* target = callSite->getObject(offsets.CallSite_target);
  if (target != nullptr)
    callSiteTargets_.push_back({indexOf(callSite), indexOf(target), identityHash(thread_, callSite)});
  return target;
}

Vector<uintptr_t> Queries::dependencyKeys() const {
  Vector<uintptr_t> keys;
  for (const Method* method : notOverridden_) keys.push_back(reinterpret_cast<uintptr_t>(method));
  for (const CallSiteTarget& site : callSiteTargets_) addOnce<uintptr_t>(keys, site.hash);
  return keys;
}

bool Queries::assumptionsHold() const {
  return std::none_of(notOverridden_.begin(), notOverridden_.end(),
                      [](const Method* method) { return method->isOverridden.load(); }) &&
         std::all_of(callSiteTargets_.begin(), callSiteTargets_.end(), [this](const CallSiteTarget& site) {
           return objectAt(site.callSite)->getObject(offsets.CallSite_target) == objectAt(site.target);
         });
}

}  // namespace siphon::jit
