#include "vm/runtime/method_handles.h"

#include <algorithm>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "vm/base/flags.h"
#include "vm/code/stubs.h"
#include "vm/runtime/access.h"
#include "vm/runtime/allocation.h"
#include "vm/runtime/boxing.h"
#include "vm/runtime/call_sites/call_sites.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/library_access.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/reflection.h"
#include "vm/runtime/resolution.h"
#include "vm/runtime/strings.h"
#include "vm/thread/monitor.h"

namespace siphon {
namespace {

using classfile::BootstrapMethod;
using classfile::MethodDescriptor;
using classfile::ReferenceKind;
using classfile::Tag;

constexpr std::string_view kObjectDescriptor = "Ljava/lang/Object;";

// Frameless methods.

struct FramelessKind {
  std::string_view name;
  MethodKind kind;
};
constexpr FramelessKind kFramelessKinds[] = {{"invokeBasic", MethodKind::kInvokeBasic},
                                             {"linkToStatic", MethodKind::kLinkToStatic},
                                             {"linkToSpecial", MethodKind::kLinkToSpecial},
                                             {"linkToVirtual", MethodKind::kLinkToVirtual},
                                             {"linkToInterface", MethodKind::kLinkToInterface}};

void appendErased(std::string& text, BasicType type) {
  if (type == BasicType::kReference) {
    text += kObjectDescriptor;
  } else {
    text += descriptorChar(stackType(type));
  }
}

std::string erase(std::string_view descriptor) {
  std::string erased = "(";
  for (const auto parameter : MethodDescriptor(descriptor)) appendErased(erased, parameter.type);
  erased += ')';
  appendErased(erased, MethodDescriptor(descriptor).returnType());
  return erased;
}

const Method* findPolymorphic(const Class& owner, std::string_view name) {
  if (&owner != known(KnownClass::kMethodHandle) && &owner != known(KnownClass::kVarHandle)) return nullptr;
  constexpr uint16_t kNativeVarargs = classfile::kAccNative | classfile::kAccVarargs;
  for (const Method& method : owner.methods) {
    if ((method.accessFlags & kNativeVarargs) == kNativeVarargs && method.name() == name) return &method;
  }
  return nullptr;
}

/// `descriptor` lives for ever.
const CallTarget* makeFramelessTarget(const Method& declared, MethodKind kind, std::string_view descriptor) {
  MetadataUnit& unit = *declared.holder->unit;
  auto* method = unit.make<Method>();
  static_cast<Member&>(*method) = declared;
  method->descriptorText = descriptor.data();
  method->descriptorLength = descriptor.size();
  method->hash = memberHash(method->name(), descriptor);
  method->accessFlags = (declared.accessFlags & classfile::kAccStatic) | classfile::kAccNative | classfile::kAccFinal |
                        classfile::kAccSynthetic;
  method->kind = kind;
  method->returnType = MethodDescriptor(descriptor).returnType();
  method->argumentSlots = MethodDescriptor(descriptor).parameterSlots() + (declared.isStatic() ? 0 : 1);
  method->maxLocals = method->argumentSlots;
  method->vtableIndex = Method::kNoVtableIndex;
  method->isHidden = true;
  method->entry = stubs.firstCall;

  auto* target = unit.make<CallTarget>();
  target->kind = declared.isStatic() ? CallTarget::Kind::kStatic : CallTarget::Kind::kDirect;
  target->resultSlots = slotCount(method->returnType);
  target->argumentSlots = method->argumentSlots;
  target->method = method;
  return target;
}

// The arguments of the library's linkage methods.

Result<Value> callLinker(Thread& thread, std::string_view name, std::string_view descriptor,
                         std::initializer_list<Argument> arguments) {
  return callStatic(thread, *SIPHON_TRY(loadKnown(thread, KnownClass::kMethodHandleNatives)), name, descriptor,
                    arguments);
}

Result<Class*> resolveType(Thread& thread, Class& from, std::string_view descriptor) {
  Class* type = SIPHON_TRY(loadDescriptorClass(thread, *from.loader(), descriptor));
  if (!type->isPrimitive) SIPHON_TRY(checkClassAccess(thread, from, *type));
  return type;
}

Result<Handle<>> resolveMethodType(Thread& thread, Class& from, std::string_view descriptor) {
  const Signature signature = SIPHON_TRY(resolveSignature(thread, from, descriptor));
  const std::vector<Class*>& parameters = signature.parameters;
  Handle<> mirrors = thread.handle(
      SIPHON_TRY(makeClassArray(thread, parameters.size(), [&](size_t i) -> Result<Class*> { return parameters[i]; })));
  const Value type = SIPHON_TRY(callLinker(thread, "findMethodHandleType",
                                           "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;",
                                           {signature.result->mirrorHandle(), mirrors}));
  return thread.handle(type.asObject());
}

/// A MethodType for a method descriptor, and a Class for a field descriptor.
Result<Handle<>> resolveTypeObject(Thread& thread, Class& from, std::string_view descriptor) {
  if (descriptor.starts_with('(')) return resolveMethodType(thread, from, descriptor);
  return SIPHON_TRY(resolveType(thread, from, descriptor))->mirrorHandle();
}

Result<Object*> boxedConstant(Thread& thread, Class& from, uint16_t index) {
  const void* address = SIPHON_TRY(resolveConstant(thread, from, index));
  const BasicType type = typeOfConstant(from, index);
  const uint64_t bits =
      slotCount(type) == 2 ? *static_cast<const uint64_t*>(address) : *static_cast<const uint32_t*>(address);
  return box(thread, type, Value{bits});
}

/// What linkCallSite and linkDynamicConstant are told of a constant.
struct BootstrapCall {
  Handle<> method;
  Handle<> name;
  Handle<> type;
  /// Null, the only argument, or an array of them. They are always resolved here, so the library never pulls them.
  Handle<> arguments;
};

Result<BootstrapCall> resolveBootstrapCall(Thread& thread, Class& from, uint16_t index) {
  const classfile::DynamicRef site = from.constants.dynamic(index);
  const BootstrapMethod bootstrap = bootstrapMethodOf(from, index);
  BootstrapCall call;
  call.method = thread.handle(SIPHON_TRY(boxedConstant(thread, from, bootstrap.methodHandleIndex)));
  call.name = thread.handle(SIPHON_TRY(internString(thread, site.name)));
  call.type = SIPHON_TRY(resolveTypeObject(thread, from, site.descriptor));
  if (bootstrap.arguments.empty()) return call;

  call.arguments = thread.handle(
      SIPHON_TRY(makeObjectArray(thread, *known(KnownClass::kObject), bootstrap.arguments.size(),
                                 [&](size_t i) { return boxedConstant(thread, from, bootstrap.arguments[i]); })));
  if (bootstrap.arguments.size() == 1) {
    Object* only = call.arguments.as<ObjectArray>()->at(0);
    if (only != nullptr && !only->type()->isArray()) call.arguments = thread.handle(only);
  }
  return call;
}

Result<Handle<ObjectArray>> newAppendixBox(Thread& thread) {
  return thread.handle(SIPHON_TRY(newObjectArray(thread, *known(KnownClass::kObject), 1)));
}

/// The library links a site to a static MemberName and, in `appendixBox`, its last argument.
const CallTarget* targetOfLinkedSite(Class& from, const Object* invoker, const ObjectArray* appendixBox,
                                     std::string_view descriptor, bool hasReceiver) {
  Method* method = targetOfMemberName(invoker)->method;
  from.unit->keepAlive(*method->holder->unit);
  auto* target = from.unit->make<CallTarget>();
  target->kind = CallTarget::Kind::kStatic;
  target->resultSlots = slotCount(MethodDescriptor(descriptor).returnType());
  target->argumentSlots = MethodDescriptor(descriptor).parameterSlots() + (hasReceiver ? 1 : 0);
  target->method = method;
  if (const Object* appendix = appendixBox->at(0)) target->appendix = from.unit->addRoot(appendix);
  return target;
}

// Constants.

Result<void> checkReferenceTag(Thread& thread, const Class& from, uint16_t index, const Class& owner) {
  const uint16_t memberIndex = from.constants.methodHandle(index).memberIndex;
  const Tag tag = from.constants.tag(memberIndex);
  if (tag == Tag::kFieldref || (tag == Tag::kInterfaceMethodref) == owner.isInterface()) return {};
  const classfile::MemberRef member = from.constants.memberRef(memberIndex);
  constexpr std::string_view kNames[] = {"CONSTANT_MethodRef", "CONSTANT_InterfaceMethodRef"};
  return throwNew(thread, KnownClass::kIncompatibleClassChangeError,
                  "Inconsistent constant pool data in classfile for class {}. Method '{} {}({})' at index {} is {} and "
                  "should be {}",
                  owner.name, classfile::externalTypeName(MethodDescriptor(member.descriptor).result().text),
                  member.name, classfile::externalParameters(member.descriptor), index,
                  kNames[owner.isInterface() ? 0 : 1], kNames[owner.isInterface() ? 1 : 0]);
}

Result<Value> evaluateMethodHandle(Thread& thread, Class& from, uint16_t index) {
  const classfile::MethodHandleRef reference = from.constants.methodHandle(index);
  const classfile::MemberRef member = from.constants.memberRef(reference.memberIndex);
  const Class& owner = *SIPHON_TRY(resolveClass(thread, from, member.classIndex));
  SIPHON_TRY(checkReferenceTag(thread, from, index, owner));
  Handle<> name = thread.handle(SIPHON_TRY(internString(thread, member.name)));
  Handle<> type = SIPHON_TRY(resolveTypeObject(thread, from, member.descriptor));
  return callLinker(
      thread, "linkMethodHandleConstant",
      "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)Ljava/lang/invoke/MethodHandle;",
      {from.mirrorHandle(), static_cast<int32_t>(reference.kind), owner.mirrorHandle(), name, type});
}

Result<Value> evaluateDynamicConstant(Thread& thread, Class& from, uint16_t index) {
  const BootstrapCall call = SIPHON_TRY(resolveBootstrapCall(thread, from, index));
  const Value result = SIPHON_TRY(callLinker(
      thread, "linkDynamicConstant",
      "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;",
      {from.mirrorHandle(), int32_t{index}, call.method, call.name, call.type, call.arguments}));
  // The library has converted a primitive to exactly its type.
  return isPrimitive(typeOfConstant(from, index)) ? unbox(result.asObject()).value : result;
}

}  // namespace

uintptr_t dependencyKeyOf(const Object* callSite) {
  // The hash of an object that no program sees, so that it does not matter when that is first asked for.
  static constinit LibraryField context("java/lang/invoke/CallSite", "context");
  static constinit std::atomic<uint32_t> count = 0;
  uint32_t seed = ++count * 0x9E3779B9 | 1;
  Object* hidden = context.getObject(callSite);
  return hidden != nullptr ? identityHashFrom(seed, hidden) : 0;
}

bool isSignaturePolymorphic(const Class& owner, std::string_view name) {
  return findPolymorphic(owner, name) != nullptr;
}

const CallTarget* framelessTarget(Class& owner, std::string_view name, std::string_view descriptor) {
  const auto* row = std::ranges::find(kFramelessKinds, name, &FramelessKind::name);
  if (row == std::end(kFramelessKinds) || &owner != known(KnownClass::kMethodHandle)) return nullptr;

  static constinit std::mutex mutex;
  static auto& targets = *new std::unordered_map<std::string, const CallTarget*>();
  const std::lock_guard lock(mutex);
  auto& [key, target] = *targets.try_emplace(std::string(name) + erase(descriptor)).first;
  if (target == nullptr) {
    target = makeFramelessTarget(*findPolymorphic(owner, name), row->kind, std::string_view(key).substr(name.size()));
  }
  return target;
}

Result<const CallTarget*> linkPolymorphicCall(Thread& thread, Class& from, Class& owner, std::string_view name,
                                              std::string_view descriptor) {
  if (const CallTarget* target = framelessTarget(owner, name, descriptor)) return target;

  HandleScope scope(thread);
  Handle<> type = SIPHON_TRY(resolveMethodType(thread, from, descriptor));
  Handle<> nameString = thread.handle(SIPHON_TRY(internString(thread, name)));
  Handle<ObjectArray> appendixBox = SIPHON_TRY(newAppendixBox(thread));
  const Value invoker = SIPHON_TRY(
      callLinker(thread, "linkMethod",
                 "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;"
                 ")Ljava/lang/invoke/MemberName;",
                 {from.mirrorHandle(), static_cast<int32_t>(ReferenceKind::kInvokeVirtual), owner.mirrorHandle(),
                  nameString, type, appendixBox}));
  return targetOfLinkedSite(from, invoker.asObject(), appendixBox.get(), descriptor, /*hasReceiver=*/true);
}

Result<Signature> resolveSignature(Thread& thread, Class& from, std::string_view descriptor) {
  Signature signature;
  for (const auto parameter : MethodDescriptor(descriptor)) {
    signature.parameters.push_back(SIPHON_TRY(resolveType(thread, from, parameter.text)));
  }
  signature.result = SIPHON_TRY(resolveType(thread, from, MethodDescriptor(descriptor).result().text));
  return signature;
}

InvokeKind invokeKindOf(ReferenceKind kind) {
  switch (kind) {
    case ReferenceKind::kInvokeStatic:
      return InvokeKind::kStatic;
    case ReferenceKind::kInvokeVirtual:
      return InvokeKind::kVirtual;
    case ReferenceKind::kInvokeInterface:
      return InvokeKind::kInterface;
    default:
      return InvokeKind::kSpecial;
  }
}

BootstrapMethod bootstrapMethodOf(const Class& from, uint16_t index) {
  return findAttribute<classfile::BootstrapMethods>(
      from.attributes(), from.constants,
      classfile::AttributeKind::kBootstrapMethods)[from.constants.dynamic(index).bootstrapIndex];
}

Result<const CallTarget*> linkDynamicCall(Thread& thread, Method& caller, int /*bci*/, uint16_t index) {
  HandleScope scope(thread);
  Class& from = *caller.holder;
  if (flags.LinkKnownCallSites) {
    if (const CallTarget* target = SIPHON_TRY(linkKnownCallSite(thread, from, index))) return target;
  }
  const BootstrapCall call = SIPHON_TRY(resolveBootstrapCall(thread, from, index));
  Handle<ObjectArray> appendixBox = SIPHON_TRY(newAppendixBox(thread));
  const Value invoker = SIPHON_TRY(callLinker(
      thread, "linkCallSite",
      "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"
      "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;",
      {from.mirrorHandle(), int32_t{index}, call.method, call.name, call.type, call.arguments, appendixBox}));
  return targetOfLinkedSite(from, invoker.asObject(), appendixBox.get(), from.constants.descriptorOf(index),
                            /*hasReceiver=*/false);
}

Result<Value> evaluateInvokeConstant(Thread& thread, Class& from, uint16_t index) {
  HandleScope scope(thread);
  switch (from.constants.tag(index)) {
    case Tag::kMethodType:
      return Value::ofObject(SIPHON_TRY(resolveMethodType(thread, from, from.constants.methodType(index))).get());
    case Tag::kMethodHandle:
      return evaluateMethodHandle(thread, from, index);
    default:
      return evaluateDynamicConstant(thread, from, index);
  }
}

}  // namespace siphon
