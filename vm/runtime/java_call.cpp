#include "vm/runtime/java_call.h"

#include "vm/code/stubs.h"
#include "vm/runtime/allocation.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/resolution.h"

namespace siphon {
namespace {

using Arguments = std::span<const Argument>;

/// With the arguments of both lists, so that a receiver can be put in front without a copy.
Result<Value> call(Thread& thread, Method& method, Arguments first, Arguments rest) {
  if (!thread.hasStackRoom()) return throwStackOverflow(thread);
  Value* slot = thread.arguments;
  for (const Arguments list : {first, rest}) {
    for (const Argument& argument : list) {
      *slot = argument.object != nullptr ? Value::ofObject(argument.object->get()) : argument.value;
      slot += argument.slots;
    }
  }
  SIPHON_ASSERT(slot - thread.arguments == method.argumentSlots);
  const Value result = stubs.callJava(&thread, &method);
  if (thread.hasException()) return Thrown{};
  return result;
}

Result<Value> callOn(Thread& thread, Method& method, Handle<> receiver, Arguments arguments) {
  const Argument self[] = {receiver};
  return call(thread, method, self, arguments);
}

Result<Method*> require(Thread& thread, Method* found, const Class& type, std::string_view name,
                        std::string_view descriptor) {
  if (found != nullptr) return found;
  return throwNew(thread, KnownClass::kNoSuchMethodError, "'{}'",
                  classfile::externalMethodName(type.name, name, descriptor));
}

}  // namespace

Result<Value> callMethod(Thread& thread, Method& method, Arguments arguments) {
  return call(thread, method, arguments, {});
}

Result<Value> callVirtual(Thread& thread, Method& method, Arguments arguments) {
  const Handle<> receiver(arguments.front().object);
  if (receiver.isNull()) return throwNullPointer(thread);
  Method* selected = SIPHON_TRY(selectMethod(thread, callTargetFor(method, InvokeKind::kVirtual), *receiver->type()));
  return callMethod(thread, *selected, arguments);
}

Result<Value> callStatic(Thread& thread, Class& type, std::string_view name, std::string_view descriptor,
                         std::initializer_list<Argument> arguments) {
  Method* method = SIPHON_TRY(require(thread, lookUpMethod(type, name, descriptor), type, name, descriptor));
  SIPHON_TRY(initializeClass(thread, type));
  return callMethod(thread, *method, arguments);
}

Result<Value> callStatic(Thread& thread, std::string_view className, std::string_view name, std::string_view descriptor,
                         std::initializer_list<Argument> arguments) {
  Class* type = SIPHON_TRY(loadClass(thread, bootLoader(), className));
  return callStatic(thread, *type, name, descriptor, arguments);
}

Result<Value> callVirtual(Thread& thread, Handle<> receiver, std::string_view name, std::string_view descriptor,
                          std::initializer_list<Argument> arguments) {
  if (receiver.isNull()) return throwNullPointer(thread);
  const Class& type = *receiver->type();
  Method* found = lookUpMethod(type, name, descriptor);
  // A static method of an application's subclass may have the name that is wanted.
  while (found != nullptr && found->isStatic()) found = lookUpMethod(*found->holder->super, name, descriptor);
  return callOn(thread, *SIPHON_TRY(require(thread, found, type, name, descriptor)), receiver, arguments);
}

Result<Object*> construct(Thread& thread, Class& type, std::string_view descriptor,
                          std::initializer_list<Argument> arguments) {
  Method* constructor = SIPHON_TRY(require(thread, type.findMethod("<init>", descriptor), type, "<init>", descriptor));
  SIPHON_TRY(initializeClass(thread, type));
  const HandleScope scope(thread);
  const Handle<> object = thread.handle(SIPHON_TRY(newInstance(thread, type)));
  SIPHON_TRY(callOn(thread, *constructor, object, arguments));
  return object.get();
}

}  // namespace siphon
