#pragma once

#include <string>

#include "vm/base/result.h"
#include "vm/object/class.h"
#include "vm/thread/thread.h"

// Access control (JVMS 5.4.4). The classes that reflection generates, below MagicAccessorImpl, may access anything.
// Each `check` function throws IllegalAccessError with HotSpot's message.
namespace siphon {

bool hasSecurityManager();

/// Follows `super`, so it also serves for a class that is still being defined.
bool isReflectionAccessor(const Class& type);

/// For an array class, that of its innermost element type. Needs only the name, flags, super, unit and package of both.
bool canAccessClass(const Class& from, const Class& target);
Result<void> checkClassAccess(Thread& thread, const Class& from, const Class& target);
/// For a class being defined, and its superclass or one of its direct superinterfaces.
Result<void> checkSupertypeAccess(Thread& thread, const Class& type, const Class& supertype);

/// Lets a security manager refuse the package of a class to the code that has asked `loader` for it.
/// Throws what the manager does.
Result<void> checkPackageAccess(Thread& thread, const Class& from, ClassLoader& loader, const Class& target);

/// May load their nest hosts.
Result<bool> areNestmates(Thread& thread, Class& first, Class& second);

/// `referenced` is the class in which the member was looked up.
Result<bool> canAccessMember(Thread& thread, Class& from, const Class& referenced, const Member& member);
Result<void> checkFieldAccess(Thread& thread, Class& from, const Class& referenced, const Field& field);
Result<void> checkMethodAccess(Thread& thread, Class& from, const Class& referenced, const Method& method);

}  // namespace siphon
