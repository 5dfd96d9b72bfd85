#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "formats/classfile/attributes.h"
#include "vm/base/result.h"
#include "vm/object/class.h"
#include "vm/object/known.h"
#include "vm/runtime/resolution.h"
#include "vm/thread/thread.h"

// Method handles run as the bytecodes of the library's lambda forms, which end in the frameless methods of MethodKind:
//
//  - invokeBasic jumps to lambdaFormEntry() of its receiver;
//  - the linkTo methods drop their last argument, a MemberName. linkToVirtual and linkToInterface go on as the kind of
//    its CallTarget says, which may be kVirtual or kInterface for either. linkToStatic and linkToSpecial call the
//    target's `method` whatever its kind, since the library turns a virtual MemberName into a special one by itself.
//    All but linkToStatic check the receiver for null. linkToStatic does not initialise the class: the library does.
namespace siphon {

inline const CallTarget* targetOfMemberName(const Object* memberName) {
  return memberName->get<Compact<const CallTarget>>(offsets.MemberName_vmTarget);
}

inline Method* lambdaFormEntry(const Object* methodHandle) {
  Object* form = methodHandle->getObject(offsets.MethodHandle_form);
  return targetOfMemberName(form->getObject(offsets.LambdaForm_vmentry))->method;
}

/// What code that assumes the CallSite's target depends on; see CodeRegistry.
uintptr_t dependencyKeyOf(const Object* callSite);

/// Whether `name` in `owner` is one of the signature-polymorphic methods of MethodHandle or VarHandle.
bool isSignaturePolymorphic(const Class& owner, std::string_view name);
/// Links a call of one. invokeBasic gives a kDirect target and the linkTo methods a kStatic one, each to the method
/// for the erased descriptor. The others give a kStatic target to the library's invoker, which has the receiver as
/// its first argument and is not called with null there: the invoker itself throws NullPointerException.
Result<const CallTarget*> linkPolymorphicCall(Thread& thread, Class& from, Class& owner, std::string_view name,
                                              std::string_view descriptor);
/// The target for invokeBasic or a linkTo method with this descriptor. Null for the methods that the library links.
const CallTarget* framelessTarget(Class& owner, std::string_view name, std::string_view descriptor);

/// The classes of a method descriptor.
struct Signature {
  std::vector<Class*> parameters;
  Class* result = nullptr;
};

/// Loads them and checks that `from` may access them, as for a MethodType constant.
Result<Signature> resolveSignature(Thread& thread, Class& from, std::string_view descriptor);
/// For a method handle that calls a method or constructor.
InvokeKind invokeKindOf(classfile::ReferenceKind kind);
/// For a Dynamic or InvokeDynamic constant.
classfile::BootstrapMethod bootstrapMethodOf(const Class& from, uint16_t index);
/// Runs the bootstrap method for one invokedynamic instruction. Gives a kStatic target. The caller publishes the
/// first result or LinkageError, and repeats it from then on.
Result<const CallTarget*> linkDynamicCall(Thread& thread, Method& caller, int bci, uint16_t index);

/// Evaluates a MethodType, MethodHandle or Dynamic constant; resolveConstant() keeps the first outcome.
Result<Value> evaluateInvokeConstant(Thread& thread, Class& from, uint16_t index);

}  // namespace siphon
