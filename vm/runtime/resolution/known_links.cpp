#include "vm/runtime/resolution/known_links.h"

#include "formats/classfile/bytecode.h"
#include "vm/object/profile.h"
#include "vm/runtime/access.h"
#include "vm/runtime/loader/class_loader.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/loader/class_table.h"
#include "vm/runtime/loader/loader_constraints.h"
#include "vm/runtime/method_handles.h"
#include "vm/runtime/modules/modules.h"
#include "vm/runtime/resolution.h"
#include "vm/runtime/resolution/call_targets.h"
#include "vm/runtime/resolution/constant_table.h"

namespace siphon {
namespace {

using classfile::Instruction;
using classfile::Opcode;
using classfile::Tag;

/// The entry of the class that a constant is, or is a member of; or 0.
uint16_t classIndexOf(const Class& from, uint16_t index) {
  const Tag tag = from.constants.tag(index);
  const bool isMember = tag == Tag::kFieldref || tag == Tag::kMethodref || tag == Tag::kInterfaceMethodref;
  return isMember ? from.constants.firstIndex(index) : tag == Tag::kClass ? index : 0;
}

/// A security manager is asked about each class that is resolved. One that the program installs later would by default
/// refuse only the JDK's own packages.
bool escapesNoCheck(const Class& from, const Class& type) {
  if (from.loader()->isBoot() || type.package == nullptr) return true;
  const std::string_view package = type.package->name;
  return !hasSecurityManager() &&
         (type.loader() == from.loader() || !isTrustedLoader(*type.loader()) ||
          !(package.starts_with("sun/") || package.starts_with("jdk/") || package.starts_with("com/sun/")));
}

bool adoptNestHost(Class& type) {
  if (type.linkState->nestHost != nullptr) return true;
  const uint16_t index = nestHostIndexOf(type);
  if (index == 0) return true;
  Class* host = findLoadedClass(*type.loader(), type.constants.className(index));
  return host != nullptr && adoptClassConstant(type, index, *host);
}

bool adoptMember(Thread& thread, Class& from, const Class& named, const Member& member) {
  Class& holder = *member.holder;
  if (member.isPrivate() && &holder != &from && !(adoptNestHost(from) && adoptNestHost(holder))) {
    return false;
  }
  return canAccessMember(thread, from, named, member).value() &&
         agreeAlready(member.descriptor(), *from.loader(), *holder.loader());
}

bool adoptField(Thread& thread, Class& from, uint16_t index, const KnownLink& link) {
  std::atomic<uint32_t>& word = ResolvedConstants::of(from).word(index);
  if (word == 0 && adoptMember(thread, from, *link.named, *link.field)) word = compactAddress(link.field);
  return word == compactAddress(link.field);
}

bool adoptCall(Thread& thread, Class& from, const Instruction& instruction, const KnownLink& link) {
  const InvokeKind kind = invokeKindOf(instruction.opcode());
  MethodConstant constant(from, instruction.poolIndex());
  if (constant.targetFor(kind) != nullptr) return true;
  if (link.method == nullptr || link.method->holder->state == ClassState::kLoaded) return false;
  // In these cases the method that runs is not the one to which access is checked.
  const bool skipsClasses = kind == InvokeKind::kSpecial && !link.method->isConstructor() && link.named != &from &&
                            link.named != from.super && !link.named->isInterface();
  const bool mayBePolymorphic =
      link.named == known(KnownClass::kMethodHandle) || link.named == known(KnownClass::kVarHandle);
  if (skipsClasses || (mayBePolymorphic &&
                       isSignaturePolymorphic(*link.named, from.constants.memberRef(instruction.poolIndex()).name))) {
    return false;
  }
  if (!adoptMember(thread, from, *link.named, *link.method)) return false;
  constant.resolve(kind, link.interface != nullptr ? callTargetThrough(*link.interface, *link.method, kind)
                                                   : callTargetFor(*link.method, kind));
  return true;
}

/// A string is not interned early: String.intern() could tell.
bool isConstantReady(Class& from, uint16_t index) {
  const Tag tag = from.constants.tag(index);
  return tag == Tag::kInteger || tag == Tag::kFloat || tag == Tag::kLong || tag == Tag::kDouble ||
         ResolvedConstants::of(from).outcome(index).valueOrNull<void>() != nullptr;
}

}  // namespace

bool adoptName(ClassLoader& loader, Class& type) {
  if (type.isArray()) return adoptName(loader, *type.component);
  if (type.isPrimitive) return true;
  if (const Class* loaded = loader.dictionary.find(type.name)) return loaded == &type;
  const Class* demanded = nullptr;
  return !loader.isBoot() && type.loader()->isBoot() && !type.isHidden && leavesToBootLoader(loader, type.name) &&
         tryRecordInitiatingLoader(loader, type, demanded) == &type;
}

bool adoptClassConstant(Class& from, uint16_t index, Class& type) {
  Outcome& outcome = ResolvedConstants::of(from).outcome(index);
  if (outcome.isOpen()) {
    const bool resolvesToIt =
        index == from.thisClassIndex
            ? &type == &from
            : escapesNoCheck(from, type) && adoptName(*from.loader(), type) && canAccessClass(from, type);
    if (resolvesToIt) outcome.settle(&type);
  }
  return outcome.valueOrNull<Class>() == &type;
}

bool accessesField(const Method& method, int bci) {
  const Opcode opcode = Instruction(method.code(), bci).opcode();
  return opcode >= Opcode::kGetstatic && opcode <= Opcode::kPutfield;
}

std::pair<BasicType, Value> valueOfSite(Method& method, int bci) {
  const Instruction instruction(method.code(), bci);
  BasicType type = BasicType::kReference;
  const void* place = nullptr;
  if (instruction.has(classfile::kInvoke)) {
    place = method.profile->site<CallSite>(bci).target->appendix;
  } else if (instruction.opcode() >= Opcode::kLdc && instruction.opcode() <= Opcode::kLdc2W) {
    type = classfile::stackType(typeOfConstant(*method.holder, instruction.poolIndex()));
    place = method.profile->site<ConstantSite>(bci).value;
  }
  return {type, place != nullptr ? static_cast<const Object*>(place)->getValue(0, type) : Value{}};
}

KnownLink knownLinkOf(Method& method, int bci) {
  const Instruction instruction(method.code(), bci);
  const uint16_t classIndex = classIndexOf(*method.holder, instruction.poolIndex());
  KnownLink link{classIndex != 0 ? resolvedClassOrNull(*method.holder, classIndex) : nullptr};
  if (instruction.has(classfile::kInvoke)) {
    const CallTarget& target = *method.profile->site<CallSite>(bci).target;
    link.method = target.method;
    link.interface = target.interface;
  } else if (accessesField(method, bci)) {
    link.field = method.profile->site<FieldSite>(bci).field;
  }
  return link;
}

bool adoptLink(Thread& thread, Method& method, int bci, const KnownLink& link) {
  if (ensureProfile(method).isLinked(bci)) return true;
  const Instruction instruction(method.code(), bci);
  Class& from = *method.holder;
  const uint16_t index = instruction.poolIndex();
  if (instruction.opcode() == Opcode::kInvokedynamic) return false;
  if (link.named == nullptr ? !isConstantReady(from, index)
                            : !adoptClassConstant(from, classIndexOf(from, index), *link.named)) {
    return false;
  }
  if (link.field != nullptr && !adoptField(thread, from, index, link)) return false;
  if (instruction.has(classfile::kInvoke) && !adoptCall(thread, from, instruction, link)) return false;
  if (instruction.opcode() == Opcode::kAnewarray && link.named->arrayClass == nullptr) return false;
  // All that is left are the checks of the instruction itself, which these same classes have passed.
  SIPHON_CHECK(linkSite(thread, method, bci).ok());
  return true;
}

}  // namespace siphon
