#include "vm/runtime/loader/supertypes.h"

#include <mutex>
#include <utility>

#include "vm/runtime/access.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/loader/class_loader.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/modules/modules.h"

namespace siphon {
namespace {

constexpr KnownClass kIncompatible = KnownClass::kIncompatibleClassChangeError;
constexpr uint16_t kSealedSince = classfile::majorVersionOf(17);

/// A class whose supertypes some thread is loading. Each awaits one name, so together they form chains, and a class
/// whose chain leads back to it is its own supertype. A chain may pass through other threads: left alone, those would
/// wait for each other's class-loading locks for ever.
class PendingDefinition {
 public:
  explicit PendingDefinition(const Class& draft) : draft_(draft) {
    // No class can name a hidden one.
    if (draft.isHidden) return;
    const std::lock_guard lock(mutex_);
    next_ = std::exchange(newest_, this);
  }
  PendingDefinition(const PendingDefinition&) = delete;
  ~PendingDefinition() {
    if (draft_.isHidden) return;
    const std::lock_guard lock(mutex_);
    PendingDefinition** link = &newest_;
    while (*link != this) link = &(*link)->next_;
    *link = next_;
  }

  Result<Class*> loadSupertype(Thread& thread, std::string_view name) {
    if (Class* loaded = draft_.loader()->dictionary.find(name)) return loaded;
    if (!await(name)) return throwWithMessage(thread, KnownClass::kClassCircularityError, name);
    return loadClass(thread, *draft_.loader(), name);
  }

 private:
  /// False if that would close a circle.
  bool await(std::string_view name) {
    if (draft_.isHidden) return true;
    const std::lock_guard lock(mutex_);
    // No chain is longer than the list.
    std::string_view needed = name;
    for (const PendingDefinition* step = newest_; step != nullptr && !needed.empty(); step = step->next_) {
      if (needed == draft_.name) return false;
      needed = awaitedBy(needed);
    }
    awaited_ = name;
    return true;
  }

  /// Of several threads that define the same class, the first counts.
  std::string_view awaitedBy(std::string_view name) const {
    std::string_view awaited;
    for (const PendingDefinition* other = newest_; other != nullptr; other = other->next_) {
      if (other->draft_.unit == draft_.unit && other->draft_.name == name) awaited = other->awaited_;
    }
    return awaited;
  }

  static inline constinit std::mutex mutex_;
  static inline constinit PendingDefinition* newest_ = nullptr;

  const Class& draft_;
  std::string_view awaited_;
  PendingDefinition* next_ = nullptr;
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

Result<Supertypes> loadSupertypes(Thread& thread, Class& draft, const ClassOutline& outline) {
  PendingDefinition pending(draft);
  if (!thread.hasStackRoom()) return throwStackOverflow(thread);

  Supertypes supertypes;
  supertypes.interfaces.reserve(outline.interfaces.size());
  for (const uint16_t index : outline.interfaces) {
    Class* interface = SIPHON_TRY(pending.loadSupertype(thread, outline.pool.className(index)));
    if (!interface->isInterface()) {
      return throwNew(thread, kIncompatible, "class {} can not implement {}, because it is not an interface ({})",
                      draft.externalName(), interface->externalName(), describeModuleOf(*interface));
    }
    supertypes.interfaces.emplace_back(interface);
  }
  if (outline.superClass == 0) return supertypes;

  draft.super = supertypes.super =
      SIPHON_TRY(pending.loadSupertype(thread, outline.pool.className(outline.superClass)));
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
