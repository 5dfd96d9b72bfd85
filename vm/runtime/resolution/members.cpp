// Fields and methods by name (JVMS 5.4.3.2 to 5.4.3.4), and the linking rules of the invoke instructions.

#include <algorithm>

#include "vm/runtime/access.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/loader/class_loader.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/loader/class_names.h"
#include "vm/runtime/loader/loader_constraints.h"
#include "vm/runtime/modules/modules.h"
#include "vm/runtime/resolution.h"
#include "vm/runtime/resolution/call_targets.h"
#include "vm/runtime/resolution/members.h"
#include "vm/runtime/resolution/selection.h"

namespace siphon {
namespace {

constexpr KnownClass kIncompatible = KnownClass::kIncompatibleClassChangeError;

/// The first class of the member's descriptor on which the two loaders disagree, or nothing.
std::string_view findDisagreement(const Class& from, const Member& member) {
  if (from.loader() == member.holder->loader()) return {};
  return imposeLoaderConstraints(member.descriptor(), *from.loader(), *member.holder->loader());
}

Result<void> checkLoaderConstraints(Thread& thread, const Class& from, const Field& field) {
  const std::string_view disputed = findDisagreement(from, field);
  if (disputed.empty()) return {};
  const Class& holder = *field.holder;
  return throwNew(
      thread, KnownClass::kLinkageError,
      "loader constraint violation: when resolving field \"{0}\" of type {1}, the class loader {2} of the "
      "current class, {3}, and the class loader {4} for the field's defining {5}, {6}, have different Class "
      "objects for type {1} ({7}; {8})",
      field.name(), classfile::dottedName(disputed), from.loader()->nameAndId(), from.externalName(),
      holder.loader()->nameAndId(), kindName(holder), holder.externalName(), describeModuleOf(from, true),
      describeModuleOf(holder, true));
}

Result<void> checkLoaderConstraints(Thread& thread, const MemberQuery& query, const Method& method) {
  const Class& from = *query.from;
  const std::string_view disputed = findDisagreement(from, method);
  if (disputed.empty()) return {};
  const Class& holder = *method.holder;
  return throwNew(thread, KnownClass::kLinkageError,
                  "loader constraint violation: when resolving {}method '{}' the class loader {} of the current class, "
                  "{}, and the class loader {} for the method's defining class, {}, have different Class objects for "
                  "the type {} used in the signature ({}; {})",
                  query.owner.isInterface() ? "interface " : "", describeMethod(query), from.loader()->nameAndId(),
                  from.name, holder.loader()->nameAndId(), holder.name, disputed, describeModuleOf(from, true),
                  describeModuleOf(holder, true));
}

Result<void> checkOwnerKind(Thread& thread, const Class& owner, InvokeKind kind) {
  if (kind == InvokeKind::kVirtual && owner.isInterface()) {
    return throwNew(thread, kIncompatible, "Found interface {}, but class was expected", owner.externalName());
  }
  if (kind == InvokeKind::kInterface && !owner.isInterface()) {
    return throwNew(thread, kIncompatible, "Found class {}, but interface was expected", owner.externalName());
  }
  return {};
}

Result<Method*> resolveMethod(Thread& thread, const MemberQuery& query) {
  Method* method = lookUpMethod(query.owner, query.name, query.descriptor);
  if (method == nullptr) return throwNew(thread, KnownClass::kNoSuchMethodError, "'{}'", describeMethod(query));
  if (query.from != nullptr) {
    SIPHON_TRY(checkMethodAccess(thread, *query.from, query.owner, *method));
    SIPHON_TRY(checkLoaderConstraints(thread, query, *method));
  }
  return method;
}

bool isSelfOrDirectInterface(const Class& type, const Class& interface) {
  return &type == &interface ||
         std::any_of(type.interfaces.begin(), type.interfaces.end(), [&](Class* each) { return each == &interface; });
}

/// The method that invokespecial runs, other than a constructor. A call on a superclass starts at the direct one.
Result<Method*> selectSpecial(Thread& thread, const MemberQuery& query) {
  const Class* start = &query.owner;
  if (const Class* from = query.from; from != nullptr && from != start) {
    if (!start->isInterface()) {
      if (from->isSubtypeOf(*start)) start = from->super;
    } else if (!isSelfOrDirectInterface(*from, *start) && !isReflectionAccessor(*from)) {
      return throwNew(thread, kIncompatible, "Interface method reference: '{}', is in an indirect superinterface of {}",
                      describeMethod(query), from->externalName());
    }
  }
  Method* method = lookUpInClasses(*start, query.name, query.descriptor, classfile::kAccStatic);
  if (method == nullptr) {
    const InterfaceMethods inherited(*start, query.name, query.descriptor);
    if (inherited.haveConflict()) return throwConflictingDefaults(thread, inherited);
    method = inherited.onlyDefault();
  }
  if (method == nullptr || method->isAbstract()) {
    return throwNew(thread, KnownClass::kAbstractMethodError, "'{}'", describeMethod(query));
  }
  return method;
}

Result<const CallTarget*> linkSpecial(Thread& thread, const MemberQuery& query, Method& resolved) {
  if (resolved.isConstructor()) {
    if (resolved.holder == &query.owner) return &callTargetFor(resolved, InvokeKind::kSpecial);
    return throwNew(thread, KnownClass::kNoSuchMethodError, "{}: method 'void <init>({})' not found",
                    query.owner.externalName(), classfile::externalParameters(query.descriptor));
  }
  Method& selected = *SIPHON_TRY(selectSpecial(thread, query));
  // The verifier takes any object for an interface, so the receiver has to be checked.
  if (query.from != nullptr && query.from->isInterface() && query.from->isSubtypeOf(*selected.holder)) {
    return &callTargetThrough(*query.from, selected, InvokeKind::kSpecial);
  }
  return &callTargetFor(selected, InvokeKind::kSpecial);
}

}  // namespace

std::string describeMethod(const MemberQuery& query) {
  const std::string owner = query.owner.externalName();
  return fmt::format("{} {}.{}({})",
                     classfile::externalTypeName(classfile::MethodDescriptor(query.descriptor).result().text), owner,
                     query.name, classfile::externalParameters(query.descriptor));
}

Result<void> checkStaticness(Thread& thread, const MemberQuery& query, const Method& method, InvokeKind kind) {
  if (method.isStatic() == (kind == InvokeKind::kStatic)) return {};
  if (kind == InvokeKind::kStatic || kind == InvokeKind::kVirtual) {
    return throwNew(thread, kIncompatible, "{} method '{}'",
                    kind == InvokeKind::kStatic ? "Expected static" : "Expecting non-static", method.externalName());
  }
  return throwNew(thread, kIncompatible, "Expected instance not static method '{}'", describeMethod(query));
}

Result<Field*> resolveField(Thread& thread, const MemberQuery& query) {
  Field* field = lookUpField(query.owner, query.name, query.descriptor);
  if (field == nullptr) return throwWithMessage(thread, KnownClass::kNoSuchFieldError, query.name);
  if (query.from != nullptr) {
    SIPHON_TRY(checkFieldAccess(thread, *query.from, query.owner, *field));
    SIPHON_TRY(checkLoaderConstraints(thread, *query.from, *field));
  }
  return field;
}

Result<const CallTarget*> resolveCall(Thread& thread, const MemberQuery& query, InvokeKind kind) {
  SIPHON_TRY(checkOwnerKind(thread, query.owner, kind));
  Method& method = *SIPHON_TRY(resolveMethod(thread, query));
  SIPHON_TRY(checkStaticness(thread, query, method, kind));
  if (method.holder->state == ClassState::kLoaded) SIPHON_TRY(linkClass(thread, *method.holder));
  if (kind == InvokeKind::kSpecial) return linkSpecial(thread, query, method);
  const bool usesInterface =
      kind == InvokeKind::kInterface || (kind == InvokeKind::kVirtual && method.holder->isInterface());
  return usesInterface ? &callTargetThrough(query.owner, method, kind) : &callTargetFor(method, kind);
}

}  // namespace siphon
