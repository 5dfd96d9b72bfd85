#pragma once

#include <cstdint>
#include <string_view>

#include "vm/base/result.h"
#include "vm/object/class.h"
#include "vm/thread/thread.h"

// Symbolic references to what they mean (JVMS 5.4.3), with access checks and loader constraints.
namespace siphon {

/// Fills the site (see profile.h) of the field, invoke, class or ldc instruction at `bci`, if it is not linked yet.
/// Checks all that depends only on the instruction, such as that `new` names no abstract class, and links the classes
/// of what it finds. Initialises none: whoever runs the instruction checks the class's state.
Result<void> linkSite(Thread& thread, Method& method, int bci);

Result<Class*> resolveClass(Thread& thread, Class& from, uint16_t index);
/// The class of that entry if it has been resolved, or else null. Loads nothing; safe for any thread.
Class* resolvedClassOrNull(const Class& from, uint16_t index);
/// Any loadable constant, as ldc and bootstrap methods need it: the address of its root if it is a reference, or else
/// of its 4 or 8 bytes. Each call gives the same address, below 4 GB, or the same error.
Result<const void*> resolveConstant(Thread& thread, Class& from, uint16_t index);

/// A dynamic constant may be of a type that is narrower than an int.
BasicType typeOfConstant(const Class& from, uint16_t index);

/// A member by name. With no `from`, as for JNI, access and loader constraints are not checked.
struct MemberQuery {
  Class* from;
  Class& owner;
  std::string_view name;
  std::string_view descriptor;
};

enum class InvokeKind : uint8_t { kStatic, kSpecial, kVirtual, kInterface };

Result<Field*> resolveField(Thread& thread, const MemberQuery& query);
/// What an invoke instruction of this kind would be linked to. Not for signature-polymorphic methods.
Result<const CallTarget*> resolveCall(Thread& thread, const MemberQuery& query, InvokeKind kind);
/// The same for a method in hand, whose holder is linked. kSpecial calls exactly that method.
const CallTarget& callTargetFor(Method& method, InvokeKind kind);

/// Look-ups through superclasses and superinterfaces that check nothing and throw nothing.
Method* lookUpMethod(const Class& type, std::string_view name, std::string_view descriptor);
Field* lookUpField(const Class& type, std::string_view name, std::string_view descriptor);

/// The method that a call runs on a receiver of this class (JVMS 5.4.6). Remembers an interface call in the class's
/// cache. Throws IncompatibleClassChangeError, AbstractMethodError or IllegalAccessError.
Result<Method*> selectMethod(Thread& thread, const CallTarget& target, Class& receiver);
/// The same, but null in place of an error, and with no effects. Safe for any thread.
Method* selectMethodOrNull(const CallTarget& target, const Class& receiver);
/// The AbstractMethodError of a call that has reached an abstract method through a vtable.
Thrown throwAbstractCall(Thread& thread, const Method& selected, const Class& receiver);

}  // namespace siphon
