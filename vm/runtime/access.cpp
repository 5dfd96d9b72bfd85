#include "vm/runtime/access.h"

#include "vm/runtime/exceptions.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/loader/class_loader.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/loader/link_state.h"
#include "vm/runtime/modules/modules.h"
#include "vm/thread/monitor.h"

namespace siphon {
namespace {

const Class& innermostElement(const Class& type) {
  const Class* element = &type;
  while (element->isArray()) element = element->component;
  return *element;
}

std::string describe(Thread& thread, Module& module) {
  if (module.isNamed()) return "module " + module.name;
  return fmt::format("unnamed module @{:#x}", identityHash(thread, javaModuleOf(module)));
}

/// Why a public class is out of reach.
std::string describeModuleBarrier(Thread& thread, const Class& from, const Class& target) {
  const std::string reader = describe(thread, moduleOf(from));
  const std::string owner = describe(thread, moduleOf(target));
  const std::string reason =
      canRead(moduleOf(from), moduleOf(target))
          ? fmt::format("{} does not export {} to {}", owner, classfile::dottedName(target.package->name), reader)
          : fmt::format("{} does not read {}", reader, owner);
  return fmt::format("class {} (in {}) cannot access class {} (in {}) because {}", from.externalName(), reader,
                     target.externalName(), owner, reason);
}

/// Only reflection's own loaders may extend the classes that lift access checks.
bool forgesReflectionAccessor(const Class& type, const Class& super) {
  return !type.loader()->isBoot() && super.loader()->isBoot() && super.package->name == "jdk/internal/reflect" &&
         javaLoaderOf(*type.loader())->type()->name != "jdk/internal/reflect/DelegatingClassLoader";
}

bool canAccessProtected(const Class& from, const Class& referenced, const Member& member) {
  if (!from.isSubtypeOf(*member.holder)) return false;
  return member.isStatic() || from.isSubtypeOf(referenced) || referenced.isSubtypeOf(from);
}

/// Why either class is not in the nest that it claims, as the end of a message.
std::string describeNestErrors(const Class& from, const Class& holder) {
  const char* first = from.linkState->nestHostError;
  const char* second = holder.linkState->nestHostError;
  if (first != nullptr && second != nullptr) return fmt::format(", ({}, {})", first, second);
  if (first == nullptr && second == nullptr) return {};
  return fmt::format(", ({})", first != nullptr ? first : second);
}

Thrown throwMemberAccess(Thread& thread, const Class& from, const Member& member, std::string_view what) {
  const std::string_view visibility = member.isPrivate() ? "private " : member.isProtected() ? "protected " : "";
  return throwNew(thread, KnownClass::kIllegalAccessError, "class {} tried to access {}{}{} ({}){}",
                  from.externalName(), (member.accessFlags & classfile::kAccAbstract) != 0 ? "abstract " : "",
                  visibility, what, describeModulesOf(from, *member.holder),
                  member.isPrivate() ? describeNestErrors(from, *member.holder) : "");
}

}  // namespace

bool hasSecurityManager() {
  const Class& system = *known(KnownClass::kSystem);
  static const Field* const field = system.findField("security", "Ljava/lang/SecurityManager;");
  return system.mirror()->getObject(field->offset) != nullptr;
}

bool isReflectionAccessor(const Class& type) {
  const Class* magic = known(KnownClass::kMagicAccessorImpl);
  for (const Class* each = &type; each != nullptr; each = each->super) {
    if (each == magic) return true;
  }
  return false;
}

bool canAccessClass(const Class& from, const Class& target) {
  const Class& element = innermostElement(target);
  if (element.isPrimitive || element.package == from.package) return true;
  if (element.isPublic()) {
    const Module& reader = moduleOf(from);
    if (canRead(reader, moduleOf(element)) && isExportedTo(*element.package, reader)) return true;
  }
  return isReflectionAccessor(from);
}

Result<void> checkClassAccess(Thread& thread, const Class& from, const Class& target) {
  if (canAccessClass(from, target)) return {};
  const Class& element = innermostElement(target);
  if (element.isPublic()) {
    return throwWithMessage(thread, KnownClass::kIllegalAccessError, describeModuleBarrier(thread, from, element));
  }
  return throwNew(thread, KnownClass::kIllegalAccessError, "failed to access class {} from class {} ({})",
                  element.externalName(), from.externalName(), describeModulesOf(element, from));
}

Result<void> checkSupertypeAccess(Thread& thread, const Class& type, const Class& supertype) {
  if (!supertype.isInterface() && forgesReflectionAccessor(type, supertype)) {
    return throwNew(thread, KnownClass::kIllegalAccessError,
                    "class {} loaded by {} cannot access jdk/internal/reflect superclass {}", type.externalName(),
                    type.loader()->nameAndId(), supertype.externalName());
  }
  if (canAccessClass(type, supertype)) return {};
  if (supertype.isPublic()) {
    return throwNew(thread, KnownClass::kIllegalAccessError, "{} check failed: {}",
                    supertype.isInterface() ? "superinterface" : "superclass access",
                    describeModuleBarrier(thread, type, supertype));
  }
  const std::string_view superclass = supertype.isAbstract() ? "abstract superclass" : "superclass";
  return throwNew(thread, KnownClass::kIllegalAccessError, "class {} cannot access its {} {} ({})", type.externalName(),
                  supertype.isInterface() ? "superinterface" : superclass, supertype.externalName(),
                  describeModulesOf(type, supertype));
}

Result<bool> areNestmates(Thread& thread, Class& first, Class& second) {
  if (&first == &second) return true;
  const Class* firstHost = SIPHON_TRY(nestHostOf(thread, first));
  const Class* secondHost = SIPHON_TRY(nestHostOf(thread, second));
  return firstHost == secondHost;
}

Result<bool> canAccessMember(Thread& thread, Class& from, const Class& referenced, const Member& member) {
  Class& holder = *member.holder;
  if (member.isPublic() || &from == &holder) return true;
  if (!member.isPrivate() && from.package == holder.package) return true;
  if (member.isProtected() && canAccessProtected(from, referenced, member)) return true;
  if (isReflectionAccessor(from)) return true;
  if (member.isPrivate()) return areNestmates(thread, from, holder);
  // Arrays make Object's protected clone() public.
  return referenced.isArray() && member.name() == "clone";
}

Result<void> checkFieldAccess(Thread& thread, Class& from, const Class& referenced, const Field& field) {
  if (SIPHON_TRY(canAccessMember(thread, from, referenced, field))) return {};
  return throwMemberAccess(thread, from, field, fmt::format("field {}.{}", field.holder->externalName(), field.name()));
}

Result<void> checkMethodAccess(Thread& thread, Class& from, const Class& referenced, const Method& method) {
  if (SIPHON_TRY(canAccessMember(thread, from, referenced, method))) return {};
  return throwMemberAccess(thread, from, method, fmt::format("method '{}'", method.externalName()));
}

Result<void> checkPackageAccess(Thread& thread, const Class& from, ClassLoader& loader, const Class& target) {
  // The manager's own code names classes too.
  static thread_local bool checking = false;
  if (loader.isBoot() || !hasSecurityManager() || checking) return {};
  const Class* element = &target;
  while (element->isArray()) element = element->component;
  const HandleScope scope(thread);
  const Handle<> domain = thread.handle(from.mirror()->getObject(offsets.Class_protectionDomain));
  if (domain.isNull() || element->isPrimitive) return {};
  Method& check = *known(KnownClass::kClassLoader)
                       ->findMethod("checkPackageAccess", "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V");
  const Argument arguments[] = {loader.javaHandle(), element->mirrorHandle(), domain};
  checking = true;
  const bool allowed = callMethod(thread, check, arguments).ok();
  checking = false;
  return allowed ? Result<void>() : Thrown{};
}

}  // namespace siphon
