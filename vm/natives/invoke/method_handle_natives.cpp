// java.lang.invoke.MethodHandleNatives.
//
// A resolved MemberName's `clazz` is the holder of its target or a subclass of it, and the target lives in the
// holder's unit. So the MemberName keeps its target alive.
#include <atomic>
#include <string>

#include "vm/natives/invoke/member_name.h"
#include "vm/natives/native_table.h"
#include "vm/object/java_string.h"
#include "vm/object/mirror.h"
#include "vm/runtime/boxing.h"
#include "vm/runtime/deferred_messages.h"
#include "vm/runtime/deoptimization.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/library_access.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/method_handles.h"
#include "vm/runtime/reflection.h"
#include "vm/runtime/resolution.h"
#include "vm/runtime/strings.h"

namespace siphon {
namespace {

using classfile::ReferenceKind;

// MemberName.flags, above the modifiers.
constexpr int32_t kIsMethod = 0x10000;
constexpr int32_t kIsConstructor = 0x20000;
constexpr int32_t kIsField = 0x40000;
constexpr int32_t kCallerSensitive = 0x100000;
constexpr int32_t kTrustedFinal = 0x200000;
constexpr int kReferenceKindShift = 24;
constexpr int32_t kReferenceKindMask = 0xF;

/// The lookup mode of MethodHandles.publicLookup().
constexpr int32_t kUnconditional = 0x20;

constinit LibraryField returnTypeField("java/lang/invoke/MethodType", "rtype");
constinit LibraryField parameterTypesField("java/lang/invoke/MethodType", "ptypes");

int32_t flagsOf(const Object* memberName) { return memberName->get<int32_t>(offsets.MemberName_flags); }
bool isField(const Object* memberName) { return (flagsOf(memberName) & kIsField) != 0; }
bool isResolved(const Object* memberName) { return targetOfMemberName(memberName) != nullptr; }

ReferenceKind referenceKindOf(const Object* memberName) {
  return static_cast<ReferenceKind>(flagsOf(memberName) >> kReferenceKindShift & kReferenceKindMask);
}

const Field& fieldOf(const Object* memberName) {
  return *memberName->get<Compact<const Field>>(offsets.MemberName_vmTarget);
}

void fill(Object* memberName, const void* target, const Class& owner, ReferenceKind kind, int32_t flags) {
  memberName->set(offsets.MemberName_flags, flags | static_cast<int32_t>(kind) << kReferenceKindShift);
  memberName->setObject(offsets.MemberName_clazz, owner.mirror());
  memberName->set(offsets.MemberName_vmTarget, compactAddress(target));
}

void fillField(Object* memberName, const Field& field, bool isSetter) {
  const ReferenceKind getter = field.isStatic() ? ReferenceKind::kGetStatic : ReferenceKind::kGetField;
  const ReferenceKind setter = field.isStatic() ? ReferenceKind::kPutStatic : ReferenceKind::kPutField;
  fill(memberName, &field, *field.holder, isSetter ? setter : getter,
       (field.accessFlags & classfile::kFieldFlagMask) | kIsField | (isTrustedFinal(field) ? kTrustedFinal : 0));
}

/// `referenced` is the class in which the method was looked up.
void fillMethod(Object* memberName, const CallTarget& target, const Class& referenced) {
  const Method& method = *target.method;
  const Class* owner = method.holder;
  ReferenceKind kind = ReferenceKind::kInvokeVirtual;
  if (target.kind == CallTarget::Kind::kStatic) {
    kind = ReferenceKind::kInvokeStatic;
  } else if (target.kind == CallTarget::Kind::kDirect) {
    kind = ReferenceKind::kInvokeSpecial;
  } else if (owner->isInterface() && referenced.isInterface()) {
    kind = ReferenceKind::kInvokeInterface;
  } else if (owner->isInterface()) {
    owner = &referenced;  // The library wants a virtual method to belong to a class.
  }
  fill(memberName, &target, *owner, kind,
       (method.accessFlags & classfile::kMethodFlagMask) | (method.isConstructor() ? kIsConstructor : kIsMethod) |
           (method.isCallerSensitive ? kCallerSensitive : 0));
}

const CallTarget& plainTargetFor(Method& method, bool dispatches) {
  if (method.isStatic()) return callTargetFor(method, InvokeKind::kStatic);
  if (!dispatches) return callTargetFor(method, InvokeKind::kSpecial);
  return callTargetFor(method, method.holder->isInterface() ? InvokeKind::kInterface : InvokeKind::kVirtual);
}

Result<void> init(Thread& thread, Handle<> self, Handle<> reflected) {
  if (reflected->type()->name == "java/lang/reflect/Field") {
    fillField(self.get(), fieldOfReflected(reflected.get()), /*isSetter=*/false);
    return {};
  }
  Method& method = methodOfReflected(reflected.get());
  // The library sees that `clazz` is still null, and makes an invoker.
  if (isSignaturePolymorphic(*method.holder, method.name())) return {};
  SIPHON_TRY(linkClass(thread, *method.holder));
  setMemberNameMethod(self.get(), method);
  return {};
}

Result<void> expand(Thread& thread, Handle<> self) {
  if (!isResolved(self.get())) return throwNew(thread, KnownClass::kInternalError, "nothing to expand");
  const Member& member =
      isField(self.get()) ? static_cast<const Member&>(fieldOf(self.get())) : *targetOfMemberName(self.get())->method;
  if (self->getObject(offsets.MemberName_clazz) == nullptr) {
    self->setObject(offsets.MemberName_clazz, member.holder->mirror());
  }
  for (const auto& [offset, text] :
       {std::pair{offsets.MemberName_name, member.name()}, {offsets.MemberName_type, member.descriptor()}}) {
    if (self->getObject(offset) != nullptr) continue;
    const Object* string = SIPHON_TRY(internString(thread, text));
    self->setObject(offset, string);
  }
  return {};
}

void appendDescriptor(std::string& text, const Object* mirror) {
  const Class& type = *classOfMirror(mirror);
  if (type.isPrimitive) {
    text += descriptorChar(type.elementType);
  } else if (type.isArray()) {
    text += type.name;
  } else {
    text.append("L").append(type.name).append(";");
  }
}

/// For MemberName.type: a Class, a MethodType or a descriptor.
std::string descriptorOf(const Object* type) {
  if (type->type() == known(KnownClass::kString)) return static_cast<const String*>(type)->toModifiedUtf8();
  std::string text;
  if (type->type() == known(KnownClass::kClass)) {
    appendDescriptor(text, type);
    return text;
  }
  const auto* parameters = parameterTypesField.getObject<ObjectArray>(type);
  text += '(';
  for (int32_t i = 0; i < parameters->length(); i++) appendDescriptor(text, parameters->at(i));
  text += ')';
  appendDescriptor(text, returnTypeField.getObject(type));
  return text;
}

/// Null if there is none and no better error.
Result<const CallTarget*> resolveMethod(Thread& thread, const MemberQuery& query, InvokeKind kind,
                                        bool isPublicLookup) {
  if (isSignaturePolymorphic(query.owner, query.name)) {
    return framelessTarget(query.owner, query.name, query.descriptor);
  }
  // The public lookup's class is Object, which must not bind the boot loader by constraints.
  const Method* found = isPublicLookup ? lookUpMethod(query.owner, query.name, query.descriptor) : nullptr;
  Class* from = found != nullptr && found->isPublic() ? nullptr : query.from;
  const CallTarget* target = SIPHON_TRY(resolveCall(thread, {from, query.owner, query.name, query.descriptor}, kind));
  // The library checks receivers itself.
  return &plainTargetFor(*target->method, target->kind != CallTarget::Kind::kDirect);
}

/// False if there is no such member and no better error.
Result<bool> resolveMember(Thread& thread, Handle<> self, Class* caller, bool isPublicLookup, bool speculative) {
  const Object* mirror = self->getObject(offsets.MemberName_clazz);
  const auto* nameString = self->getObject<String>(offsets.MemberName_name);
  const Object* type = self->getObject(offsets.MemberName_type);
  if (mirror == nullptr || nameString == nullptr || type == nullptr) {
    return throwNew(thread, KnownClass::kIllegalArgumentException, "nothing to resolve");
  }
  Class& owner = classOfMirror(mirror)->isArray() ? *known(KnownClass::kObject) : *classOfMirror(mirror);
  const std::string name = nameString->toModifiedUtf8();
  const std::string descriptor = descriptorOf(type);
  const ReferenceKind kind = referenceKindOf(self.get());
  if (owner.isPrimitive || name == "<clinit>") return false;
  SIPHON_TRY(linkClass(thread, owner));

  if (isField(self.get())) {
    // The library checks the access to fields, and that their types are visible.
    const Field* field = SIPHON_TRY(resolveField(thread, {nullptr, owner, name, descriptor}));
    fillField(self.get(), *field, kind >= ReferenceKind::kPutField);
    return true;
  }
  // Most speculative look-ups, which are for ready-made lambda forms, fail: they are spared an exception.
  if (speculative && !isSignaturePolymorphic(owner, name) && lookUpMethod(owner, name, descriptor) == nullptr) {
    return false;
  }
  const CallTarget* target =
      SIPHON_TRY(resolveMethod(thread, {caller, owner, name, descriptor}, invokeKindOf(kind), isPublicLookup));
  if (target != nullptr) fillMethod(self.get(), *target, owner);
  return target != nullptr;
}

Result<Object*> resolve(Thread& thread, Handle<> self, Handle<> caller, int32_t lookupMode, bool speculative) {
  if (isResolved(self.get())) return self.get();
  const Result<bool> found = resolveMember(thread, self, caller.isNull() ? nullptr : classOfMirror(caller.get()),
                                           (lookupMode & kUnconditional) != 0, speculative);
  if (found.valueOrDefault()) return self.get();
  if (speculative && (found.ok() || pendingExceptionIs(thread, KnownClass::kLinkageError))) {
    thread.takeException();
    return nullptr;
  }
  if (!found.ok()) return Thrown{};
  if (isField(self.get())) return throwNew(thread, KnownClass::kNoSuchFieldError, "field resolution failed");
  return throwNew(thread, KnownClass::kNoSuchMethodError, "method resolution failed");
}

Result<int64_t> fieldOffset(Thread& thread, Object* self) {
  const Field& field = fieldOf(self);
  SIPHON_TRY(deferred_messages::noteOffsetExposed(thread, field));
  return field.offset;
}

Object* staticFieldBase(Thread& /*thread*/, Object* self) { return fieldOf(self).holder->mirror(); }

/// For the library's assertions: an index that is negative unless it is an offset or dispatches, and the holder.
Result<Object*> getMemberVmInfo(Thread& thread, Handle<> self) {
  int64_t index = -1;
  if (isField(self.get())) {
    index = fieldOf(self.get()).offset;
  } else if (const InvokeKind kind = invokeKindOf(referenceKindOf(self.get())); kind >= InvokeKind::kVirtual) {
    index = targetOfMemberName(self.get())->index;
  }
  return makeObjectArray(thread, *known(KnownClass::kObject), 2, [&](size_t i) -> Result<Object*> {
    if (i == 0) return box(thread, BasicType::kLong, Value::ofLong(index));
    return isField(self.get()) ? self->getObject(offsets.MemberName_clazz) : self.get();
  });
}

void setCallSiteTarget(Thread& thread, Object* site, Object* target) {
  site->setObject(offsets.CallSite_target, target);
  std::atomic_thread_fence(std::memory_order_seq_cst);
  invalidateDependents(thread, dependencyKeyOf(site));
}

/// Names no constant, which ends the library's comparison of them.
int32_t getNamedConstant(Thread& /*thread*/) { return 0; }

Result<Object*> invokeReflectively(Thread& thread) {
  return throwNew(thread, KnownClass::kUnsupportedOperationException, "cannot reflectively invoke MethodHandle");
}

constexpr BuiltinNative kMethodHandleNatives[] = {
    {"registerNatives", "()V", doNothing},
    {"init", "(Ljava/lang/invoke/MemberName;Ljava/lang/Object;)V", builtin<init>},
    {"expand", "(Ljava/lang/invoke/MemberName;)V", builtin<expand>},
    {"resolve", "(Ljava/lang/invoke/MemberName;Ljava/lang/Class;IZ)Ljava/lang/invoke/MemberName;", builtin<resolve>},
    {"objectFieldOffset", "(Ljava/lang/invoke/MemberName;)J", builtin<fieldOffset>},
    {"staticFieldOffset", "(Ljava/lang/invoke/MemberName;)J", builtin<fieldOffset>},
    {"staticFieldBase", "(Ljava/lang/invoke/MemberName;)Ljava/lang/Object;", builtin<staticFieldBase>},
    {"getMemberVMInfo", "(Ljava/lang/invoke/MemberName;)Ljava/lang/Object;", builtin<getMemberVmInfo>},
    {"setCallSiteTargetNormal", "(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V",
     builtin<setCallSiteTarget>},
    {"setCallSiteTargetVolatile", "(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V",
     builtin<setCallSiteTarget>},
    // Code that depends on a call site goes when the site does, so the context holds nothing.
    {"clearCallSiteContext", "(Ljava/lang/invoke/MethodHandleNatives$CallSiteContext;)V", doNothing},
    {"getNamedCon", "(I[Ljava/lang/Object;)I", builtin<getNamedConstant>},
};

constexpr BuiltinNative kMethodHandle[] = {
    {"invoke", "([Ljava/lang/Object;)Ljava/lang/Object;", builtin<invokeReflectively>},
    {"invokeExact", "([Ljava/lang/Object;)Ljava/lang/Object;", builtin<invokeReflectively>},
};

constexpr BuiltinClass kClasses[] = {{"java/lang/invoke/MethodHandleNatives", kMethodHandleNatives},
                                     {"java/lang/invoke/MethodHandle", kMethodHandle}};

}  // namespace

void setMemberNameMethod(Object* memberName, Method& method) {
  fillMethod(memberName, plainTargetFor(method, !method.isConstructor() && !method.isPrivate()), *method.holder);
}

std::span<const BuiltinClass> methodHandleBuiltins() { return kClasses; }

}  // namespace siphon
