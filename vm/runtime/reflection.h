#pragma once

#include "formats/classfile/attributes.h"
#include "vm/base/result.h"
#include "vm/object/class.h"
#include "vm/thread/thread.h"

// Between the VM's methods and fields and the objects of java.lang.reflect.
namespace siphon {

/// These three never collect. An `executable` is a Method or Constructor object.
Method& methodOfReflected(const Object* executable);
ObjectArray* parameterTypesOfReflected(const Object* executable);
Field& fieldOfReflected(const Object* field);

/// A new Constructor object for a constructor, or else a Method object. Loads the classes in the descriptor.
Result<Object*> reflectMethod(Thread& thread, Method& method);
Result<Object*> reflectField(Thread& thread, Field& field);

/// Neither reflection nor a method handle may write it.
bool isTrustedFinal(const Field& field);

/// The content of an attribute as a byte[], or null if it is not among `attributes`.
Result<Object*> attributeBytes(Thread& thread, const Class& owner, const classfile::Attributes& attributes,
                               classfile::AttributeKind kind);
/// The Signature attribute as a String, or null.
Result<Object*> genericSignature(Thread& thread, const Class& owner, const classfile::Attributes& attributes);

/// An array whose elements are `make(0)`, `make(1)` and so on. Each call has a HandleScope of its own.
Result<Object*> makeObjectArray(Thread& thread, Class& element, size_t length,
                                FunctionRef<Result<Object*>(size_t)> make);
/// The same for a Class[].
Result<Object*> makeClassArray(Thread& thread, size_t length, FunctionRef<Result<Class*>(size_t)> make);
/// A String[], from modified UTF-8.
Result<Object*> makeStringArray(Thread& thread, std::span<const std::string_view> texts);

/// An instance on which no constructor has run, of a class that is now initialised. Throws InstantiationException
/// or IllegalAccessException for a class that can have none made so.
Result<Object*> allocateReflectively(Thread& thread, Class& type);

}  // namespace siphon
