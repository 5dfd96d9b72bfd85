#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

#include "vm/base/result.h"
#include "vm/object/class.h"
#include "vm/object/known.h"
#include "vm/thread/thread.h"

// Calls from C++ into Java. A reference in the result is raw: put it in a handle before anything else can collect.
namespace siphon {

/// One argument, whatever its number of slots. An object is given by handle, and read at the last moment.
struct Argument {
  Argument() = default;
  Argument(int32_t number) : value(Value::ofInt(number)) {}
  Argument(bool truth) : value(Value::ofInt(truth ? 1 : 0)) {}
  Argument(int64_t number) : value(Value::ofLong(number)), slots(2) {}
  Argument(float number) : value(Value::ofFloat(number)) {}
  Argument(double number) : value(Value::ofDouble(number)), slots(2) {}
  template <typename T>
  Argument(Handle<T> handle) : object(handle.slot()) {}
  /// A raw pointer would convert to bool.
  Argument(const void*) = delete;

  Value value;
  Ref* object = nullptr;
  int slots = 1;
};

/// Calls exactly this method. The receiver, if any, comes first. Initialises no class.
Result<Value> callMethod(Thread& thread, Method& method, std::span<const Argument> arguments);
/// Calls the method that the receiver's class selects for this class or interface method.
Result<Value> callVirtual(Thread& thread, Method& method, std::span<const Argument> arguments);

// By name, for calls into the class library. A method that is not there is a NoSuchMethodError.

/// Initialises the class.
Result<Value> callStatic(Thread& thread, Class& type, std::string_view name, std::string_view descriptor,
                         std::initializer_list<Argument> arguments = {});
/// Loads the boot class of this internal name first.
Result<Value> callStatic(Thread& thread, std::string_view className, std::string_view name, std::string_view descriptor,
                         std::initializer_list<Argument> arguments = {});
Result<Value> callVirtual(Thread& thread, Handle<> receiver, std::string_view name, std::string_view descriptor,
                          std::initializer_list<Argument> arguments = {});
/// Initialises the class, allocates an instance and runs that constructor.
Result<Object*> construct(Thread& thread, Class& type, std::string_view descriptor,
                          std::initializer_list<Argument> arguments = {});

}  // namespace siphon
