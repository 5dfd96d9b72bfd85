#include "vm/runtime/loader/supertypes.h"

#include "vm/runtime/access.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/loader/class_loader.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/modules/modules.h"

namespace siphon {
namespace {

constexpr KnownClass kIncompatible = KnownClass::kIncompatibleClassChangeError;
constexpr uint16_t kSealedSince = classfile::majorVersionOf(17);

/// The classes whose supertypes this thread is loading. One that turns up twice is its own supertype.
class PendingDefinition {
 public:
  explicit PendingDefinition(const Class& draft) : draft_(draft), outer_(innermost_) { innermost_ = this; }
  PendingDefinition(const PendingDefinition&) = delete;
  ~PendingDefinition() { innermost_ = outer_; }

  bool isCircular() const {
    for (const PendingDefinition* other = outer_; other != nullptr && !draft_.isHidden; other = other->outer_) {
      if (other->draft_.unit == draft_.unit && other->draft_.name == draft_.name && !other->draft_.isHidden)
        return true;
    }
    return false;
  }

 private:
  static inline thread_local const PendingDefinition* innermost_ = nullptr;

  const Class& draft_;
  const PendingDefinition* outer_;
};

bool isPermittedBy(const Class& supertype, const Class& type) {
  if (supertype.majorVersion < kSealedSince) return true;
  const std::optional<classfile::Attribute> permitted = classfile::findAttribute(
      supertype.attributes(), supertype.constants, classfile::AttributeKind::kPermittedSubclasses);
  if (!permitted) return true;
  if (type.isHidden || &moduleOf(type) != &moduleOf(supertype)) return false;
  if (!type.isPublic() && !inSameRuntimePackage(type, supertype)) return false;
  for (const uint16_t index : permitted->as<classfile::IndexTable>()) {
    if (supertype.constants.className(index) == type.name) return true;
  }
  return false;
}

Result<void> checkSuperclass(Thread& thread, const Class& type, const Class& super) {
  if (super.isFinal()) {
    return throwNew(thread, kIncompatible, "class {} cannot inherit from final class {}", type.externalName(),
                    super.externalName());
  }
  if (!isPermittedBy(super, type)) {
    return throwNew(thread, kIncompatible, "class {} cannot inherit from sealed class {}", type.externalName(),
                    super.externalName());
  }
  // Such a class would be exempt from verification and access checks.
  const ClassLoader& loader = *type.loader();
  if (!loader.isBoot() && loader.role() != ClassLoader::Role::kReflection && isReflectionAccessor(super)) {
    return throwNew(thread, KnownClass::kIllegalAccessError,
                    "class {} loaded by {} cannot access jdk/internal/reflect superclass {}", type.externalName(),
                    loader.nameAndId(), super.externalName());
  }
  return checkSupertypeAccess(thread, type, super);
}

Result<void> checkSuperinterface(Thread& thread, const Class& type, const Class& interface) {
  if (!isPermittedBy(interface, type)) {
    return throwNew(thread, kIncompatible, "class {} cannot {} sealed interface {}", type.externalName(),
                    type.isInterface() ? "extend" : "implement", interface.externalName());
  }
  return checkSupertypeAccess(thread, type, interface);
}

}  // namespace

Result<Supertypes> loadSupertypes(Thread& thread, Class& draft, const classfile::ClassFile& file) {
  const PendingDefinition pending(draft);
  if (pending.isCircular()) return throwWithMessage(thread, KnownClass::kClassCircularityError, draft.name);
  if (!thread.hasStackRoom()) return throwStackOverflow(thread);

  Supertypes supertypes;
  supertypes.interfaces.reserve(file.interfaces.size());
  for (const uint16_t index : file.interfaces) {
    Class* interface = SIPHON_TRY(loadClass(thread, *draft.loader(), file.pool().className(index)));
    if (!interface->isInterface()) {
      return throwNew(thread, kIncompatible, "class {} can not implement {}, because it is not an interface ({})",
                      draft.externalName(), interface->externalName(), describeModuleOf(*interface));
    }
    supertypes.interfaces.emplace_back(interface);
  }
  if (file.superClass == 0) return supertypes;

  draft.super = supertypes.super = SIPHON_TRY(loadClass(thread, *draft.loader(), file.superName()));
  if (draft.super->isInterface()) {
    return throwNew(thread, kIncompatible, "class {} has interface {} as super class", draft.externalName(),
                    draft.super->externalName());
  }
  return supertypes;
}

Result<void> checkSupertypes(Thread& thread, const Class& draft, const Supertypes& supertypes) {
  if (supertypes.super != nullptr) SIPHON_TRY(checkSuperclass(thread, draft, *supertypes.super));
  for (const Class* interface : supertypes.interfaces) SIPHON_TRY(checkSuperinterface(thread, draft, *interface));
  return {};
}

}  // namespace siphon
