// Linking (JVMS 5.4). Threads that link a class at the same time all verify it; each step can be taken twice.
#include "formats/classfile/verifier/verifier.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/loader/class_building.h"
#include "vm/runtime/loader/class_loader.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/loader/class_names.h"
#include "vm/runtime/loader/link_state.h"
#include "vm/runtime/loader/loader_constraints.h"
#include "vm/runtime/loader/loading_timer.h"
#include "vm/runtime/loader/old_verifier.h"
#include "vm/runtime/loader/verification_memory.h"
#include "vm/runtime/modules/modules.h"
#include "vm/runtime/resolution.h"

namespace siphon {
namespace {

constexpr uint16_t kFirstVersionWithStackMaps = classfile::majorVersionOf(6);

/// Answers the verifier's questions. A class that fails to load leaves its exception pending.
class LoadedHierarchy : public classfile::ClassHierarchy {
 public:
  LoadedHierarchy(Thread& thread, VerifierInquiry& inquiry) : thread_(thread), inquiry_(inquiry) {}

  ClassRef current() override { return &inquiry_.type; }
  ClassRef load(std::string_view name) override { return inquiry_.load(thread_, name).valueOrDefault(); }
  std::string_view nameOf(ClassRef type) override {
    return classAt(type).constants.className(classAt(type).thisClassIndex);
  }
  ClassRef superclassOf(ClassRef type) override { return classAt(type).super.get(); }
  bool isInterface(ClassRef type) override { return classAt(type).isInterface(); }
  bool isInCurrentPackage(ClassRef type) override { return inquiry_.isInItsPackage(classAt(type)); }

  FoundMember findMember(ClassRef type, std::string_view name, std::string_view descriptor) override {
    for (const Class* holder = &classAt(type); holder != nullptr; holder = holder->super) {
      const Member* member = descriptor.starts_with('(') ? static_cast<Member*>(holder->findMethod(name, descriptor))
                                                         : holder->findField(name, descriptor);
      if (member != nullptr) return {holder, {member->accessFlags}};
    }
    return {};
  }

 private:
  static const Class& classAt(ClassRef type) { return *static_cast<const Class*>(type); }

  Thread& thread_;
  VerifierInquiry& inquiry_;
};

Result<void> runVerifier(Thread& thread, VerifierInquiry& inquiry) {
  const Class& type = inquiry.type;
  using Kind = classfile::VerifyError::Kind;
  if (type.majorVersion < kFirstVersionWithStackMaps) return verifyByInference(thread, inquiry);
  LoadedHierarchy hierarchy(thread, inquiry);
  const auto error = classfile::verifyClass(classfile::parseClassFile(type.bytes), hierarchy);
  if (!error) return {};
  if (error->kind == Kind::kLoadFailed) return Thrown{};
  if (type.majorVersion == kFirstVersionWithStackMaps && error->kind != Kind::kUnreadableStackMap) {
    return verifyByInference(thread, inquiry);
  }
  return throwWithMessage(thread,
                          error->kind == Kind::kVerifyError ? KnownClass::kVerifyError : KnownClass::kClassFormatError,
                          error->message);
}

Result<void> verify(Thread& thread, Class& type) {
  if (verificationMemory != nullptr && SIPHON_TRY(verificationMemory->hasPassed(thread, type))) return {};
  VerifierInquiry inquiry(type);
  SIPHON_TRY(runVerifier(thread, inquiry));
  if (verificationMemory != nullptr && inquiry.followsFromIdentities())
    verificationMemory->notePassed(type, inquiry.loaded());
  return {};
}

std::string_view imposeOnOverride(const Method& selected, const Method& declared) {
  return imposeLoaderConstraints(declared.descriptor(), *selected.holder->loader(), *declared.holder->loader());
}

Result<void> constrainOverrides(Thread& thread, const Class& type) {
  for (int slot = 0; slot < type.super->vtableLength; slot++) {
    const Method& selected = *type.vtable()[slot];
    const Method& inherited = *type.super->vtable()[slot];
    const std::string_view violated = imposeOnOverride(selected, inherited);
    if (violated.empty()) continue;
    return throwNew(
        thread, KnownClass::kLinkageError,
        "loader constraint violation for class {0}: when selecting overriding method '{1}' the class "
        "loader {2} of the selected method's type {0}, and the class loader {3} for its super type {4} have "
        "different Class objects for the type {5} used in the signature ({6}; {7})",
        type.externalName(), selected.externalName(), type.loader()->nameAndId(),
        inherited.holder->loader()->nameAndId(), inherited.holder->externalName(), classfile::dottedName(violated),
        describeModuleOf(type, true), describeModuleOf(*inherited.holder, true));
  }
  return {};
}

Result<void> constrainImplementations(Thread& thread, const Class& type, const Class& interface) {
  for (const Method& declared : interface.methods) {
    if (declared.isStatic() || declared.isPrivate() || !needsLoaderConstraints(declared.descriptor())) continue;
    const Method* selected = lookUpMethod(type, declared.name(), declared.descriptor());
    if (selected == nullptr || !selected->isPublic() || selected->isAbstract()) continue;
    const std::string_view violated = imposeOnOverride(*selected, declared);
    if (violated.empty()) continue;
    const Class& holder = *selected->holder;
    return throwNew(thread, KnownClass::kLinkageError,
                    "loader constraint violation in interface itable initialization for class {}: when selecting "
                    "method '{}' the class loader {} for super interface {}, and the class loader {} of the selected "
                    "method's {}, {} have different Class objects for the type {} used in the signature ({}; {})",
                    type.externalName(), declared.externalName(), interface.loader()->nameAndId(),
                    interface.externalName(), holder.loader()->nameAndId(), kindName(holder), holder.externalName(),
                    classfile::dottedName(violated), describeModuleOf(interface, true), describeModuleOf(holder, true));
  }
  return {};
}

/// JVMS 5.4.2: a method and the one that it overrides or implements mean the same classes by their descriptor.
Result<void> constrainDispatch(Thread& thread, const Class& type) {
  if (type.loader()->isBoot() || type.isInterface()) return {};
  SIPHON_TRY(constrainOverrides(thread, type));
  for (const Class* supertype : secondarySupersOf(type)) {
    if (supertype == nullptr || !supertype->isInterface()) continue;
    // Then all that the superclass did not settle when it was linked is within one loader.
    if (supertype->loader() == type.loader() && type.super->isSubtypeOf(*supertype)) continue;
    SIPHON_TRY(constrainImplementations(thread, type, *supertype));
  }
  return {};
}

}  // namespace

Result<void> linkClass(Thread& thread, Class& type) {
  if (type.state.load(std::memory_order_acquire) != ClassState::kLoaded) return {};
  if (!thread.hasStackRoom()) return throwStackOverflow(thread);
  const HandleScope scope(thread);
  thread.handle(type.mirror());
  if (type.super != nullptr) SIPHON_TRY(linkClass(thread, *type.super));
  for (Class* interface : type.interfaces) SIPHON_TRY(linkClass(thread, *interface));
  if (type.linkState->needsVerification) {
    const LoadingTimer timer;
    SIPHON_TRY(verify(thread, type));
  }
  SIPHON_TRY(constrainDispatch(thread, type));
  noteOverrides(thread, type);
  ClassState loaded = ClassState::kLoaded;
  type.state.compare_exchange_strong(loaded, ClassState::kLinked);
  return {};
}

}  // namespace siphon
