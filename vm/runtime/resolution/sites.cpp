// Links one instruction. What its constant resolves to is kept with the constant, for other instructions that use it.

#include "formats/classfile/bytecode.h"
#include "vm/object/profile.h"
#include "vm/runtime/access.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/method_handles.h"
#include "vm/runtime/resolution.h"
#include "vm/runtime/resolution/constant_table.h"
#include "vm/runtime/resolution/members.h"

namespace siphon {
namespace {

using classfile::Instruction;
using classfile::Opcode;

/// From this class-file version on, only initialisers may write final fields.
constexpr uint16_t kStrictFinalsVersion = 53;

/// Each invokedynamic instruction has an outcome of its own, in a word that its length leaves spare.
struct DynamicCallSite {
  CallSite call;
  Outcome outcome;
};

/// Sets the word that says that a site is linked.
template <typename T>
void publish(T& word, std::type_identity_t<T> value) {
  std::atomic_ref(word).store(value, std::memory_order_release);
}

Result<Field*> resolveFieldConstant(Thread& thread, Class& from, uint16_t index) {
  std::atomic<uint32_t>& cache = ResolvedConstants::of(from).word(index);
  if (Field* field = Compact<Field>::fromAddress(cache.load(std::memory_order_acquire))) return field;
  const classfile::MemberRef reference = from.constants.memberRef(index);
  Class& owner = *SIPHON_TRY(resolveClass(thread, from, reference.classIndex));
  Field* field = SIPHON_TRY(resolveField(thread, {&from, owner, reference.name, reference.descriptor}));
  cache.store(compactAddress(field), std::memory_order_release);
  return field;
}

/// `static field A.b`, with the class that the constant names.
std::string describeField(const Class& from, uint16_t index, bool isStatic, bool isFinal) {
  const classfile::MemberRef reference = from.constants.memberRef(index);
  return fmt::format("{}static {}field {}.{}", isStatic ? "" : "non-", isFinal ? "final " : "",
                     resolvedClassOrNull(from, reference.classIndex)->externalName(), reference.name);
}

Result<void> checkFinalWrite(Thread& thread, const Method& writer, uint16_t index, const Field& field) {
  const Class& from = *writer.holder;
  if (field.holder != &from) {
    return throwNew(thread, KnownClass::kIllegalAccessError,
                    "Update to {} attempted from a different class ({}) than the field's declaring class",
                    describeField(from, index, field.isStatic(), true), from.externalName());
  }
  const std::string_view initializer = field.isStatic() ? "<clinit>" : "<init>";
  if (from.majorVersion < kStrictFinalsVersion || writer.name() == initializer) return {};
  return throwNew(thread, KnownClass::kIllegalAccessError,
                  "Update to {} attempted from a different method ({}) than the initializer method {} ",
                  describeField(from, index, field.isStatic(), true), writer.name(), initializer);
}

Result<void> linkField(Thread& thread, Method& method, const Instruction& instruction, FieldSite& site) {
  const Opcode opcode = instruction.opcode();
  const uint16_t index = instruction.poolIndex();
  Field& field = *SIPHON_TRY(resolveFieldConstant(thread, *method.holder, index));
  const bool wantsStatic = opcode == Opcode::kGetstatic || opcode == Opcode::kPutstatic;
  if (field.isStatic() != wantsStatic) {
    return throwNew(thread, KnownClass::kIncompatibleClassChangeError, "Expected {}",
                    describeField(*method.holder, index, wantsStatic, false));
  }
  if (field.isFinal() && (opcode == Opcode::kPutfield || opcode == Opcode::kPutstatic)) {
    SIPHON_TRY(checkFinalWrite(thread, method, index, field));
  }
  site.field = &field;
  site.holder = field.holder;
  publish(site.access, field.offset << FieldSite::kOffsetShift | (field.isVolatile() ? FieldSite::kVolatile : 0) |
                           static_cast<uint32_t>(field.type));
  return {};
}

/// invokeBasic and the linkTo methods are for the library alone. All others are public instance methods.
Result<const CallTarget*> resolvePolymorphicCall(Thread& thread, const MemberQuery& query, InvokeKind kind) {
  if (const CallTarget* target = framelessTarget(query.owner, query.name, query.descriptor)) {
    SIPHON_TRY(checkMethodAccess(thread, *query.from, query.owner, *target->method));
    SIPHON_TRY(checkStaticness(thread, query, *target->method, kind));
    return target;
  }
  if (kind == InvokeKind::kStatic) {
    return throwNew(thread, KnownClass::kIncompatibleClassChangeError, "Expected static method '{}'",
                    describeMethod(query));
  }
  const HandleScope scope(thread);
  return linkPolymorphicCall(thread, *query.from, query.owner, query.name, query.descriptor);
}

Result<const CallTarget*> resolveMethodConstant(Thread& thread, Class& from, uint16_t index, InvokeKind kind) {
  const classfile::MemberRef reference = from.constants.memberRef(index);
  Class& owner = *SIPHON_TRY(resolveClass(thread, from, reference.classIndex));
  const MemberQuery query{&from, owner, reference.name, reference.descriptor};
  const bool takesEitherTag = kind == InvokeKind::kStatic || kind == InvokeKind::kSpecial;
  if (takesEitherTag && owner.isInterface() != (from.constants.tag(index) == classfile::Tag::kInterfaceMethodref)) {
    return throwNew(thread, KnownClass::kIncompatibleClassChangeError, "Method '{}' must be {}Methodref constant",
                    describeMethod(query), owner.isInterface() ? "Interface" : "");
  }
  if (kind != InvokeKind::kInterface && isSignaturePolymorphic(owner, query.name)) {
    return resolvePolymorphicCall(thread, query, kind);
  }
  return resolveCall(thread, query, kind);
}

Result<void> linkCall(Thread& thread, Class& from, uint16_t index, InvokeKind kind, CallSite& site) {
  MethodConstant constant(from, index);
  const CallTarget* target = constant.targetFor(kind);
  if (target == nullptr) {
    target = SIPHON_TRY(resolveMethodConstant(thread, from, index, kind));
    constant.resolve(kind, *target);
  }
  publish(site.target, target);
  return {};
}

Result<void> linkDynamic(Thread& thread, Method& method, const Instruction& instruction, DynamicCallSite& site) {
  const CallTarget* target = SIPHON_TRY(site.outcome.resolve<const CallTarget>(thread, *method.holder->unit, [&] {
    const HandleScope scope(thread);
    return linkDynamicCall(thread, method, instruction.bci(), instruction.poolIndex());
  }));
  publish(site.call.target, target);
  return {};
}

Result<void> linkType(Thread& thread, Class& from, const Instruction& instruction, ClassSite& site) {
  Class* type = SIPHON_TRY(resolveClass(thread, from, instruction.poolIndex()));
  if (instruction.opcode() == Opcode::kAnewarray) {
    type = SIPHON_TRY(arrayClassOf(thread, *type));
  } else if (instruction.opcode() == Opcode::kNew) {
    if (type->isAbstract() || type->isInterface() || type->isArray()) {
      return throwWithMessage(thread, KnownClass::kInstantiationError, type->externalName());
    }
    if (type->objectKind == ObjectKind::kMirror) {
      return throwWithMessage(thread, KnownClass::kIllegalAccessError, type->externalName());
    }
  }
  publish(site.type, type);
  return {};
}

}  // namespace

Result<void> linkSite(Thread& thread, Method& method, int bci) {
  MethodProfile& profile = ensureProfile(method);
  if (profile.isLinked(bci)) return {};
  const Instruction instruction(method.code(), bci);
  Class& from = *method.holder;
  switch (instruction.opcode()) {
    case Opcode::kGetfield:
    case Opcode::kPutfield:
    case Opcode::kGetstatic:
    case Opcode::kPutstatic:
      return linkField(thread, method, instruction, profile.site<FieldSite>(bci));
    case Opcode::kInvokestatic:
    case Opcode::kInvokespecial:
    case Opcode::kInvokevirtual:
    case Opcode::kInvokeinterface:
      return linkCall(thread, from, instruction.poolIndex(), invokeKindOf(instruction.opcode()),
                      profile.site<CallSite>(bci));
    case Opcode::kInvokedynamic:
      return linkDynamic(thread, method, instruction, profile.site<DynamicCallSite>(bci));
    case Opcode::kLdc:
    case Opcode::kLdcW:
    case Opcode::kLdc2W:
      publish(profile.site<ConstantSite>(bci).value,
              SIPHON_TRY(resolveConstant(thread, from, instruction.poolIndex())));
      return {};
    default:
      return linkType(thread, from, instruction, profile.site<ClassSite>(bci));
  }
}

}  // namespace siphon
