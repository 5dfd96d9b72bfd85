#include "vm/natives/binding.h"

#include "vm/natives/jni/mangling.h"
#include "vm/natives/jni/native_call.h"
#include "vm/natives/libraries.h"
#include "vm/natives/native_table.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/loader/class_loader.h"
#include "vm/runtime/strings.h"

namespace siphon {
namespace {

using BuiltinGroup = std::span<const BuiltinClass> (*)();

constexpr BuiltinGroup kBuiltinGroups[] = {
#define SIPHON_GROUP_ENTRY(name) name##Builtins,
    SIPHON_BUILTIN_GROUPS(SIPHON_GROUP_ENTRY)
#undef SIPHON_GROUP_ENTRY
};

NativeFunction findBuiltin(const Method& method) {
  if (!method.holder->loader()->isBoot()) return nullptr;
  for (BuiltinGroup group : kBuiltinGroups) {
    for (const BuiltinClass& type : group()) {
      if (type.className != method.holder->name) continue;
      for (const BuiltinNative& row : type.methods) {
        if (row.name == method.name() && row.descriptor == method.descriptor()) return row.function;
      }
    }
  }
  return nullptr;
}

/// The class library keeps the list of each loader's libraries.
Result<void*> findInLoadedLibraries(Thread& thread, const ClassLoader& loader, const std::string& symbol) {
  HandleScope scope(thread);
  Handle<> name = thread.handle(SIPHON_TRY(newString(thread, symbol)));
  const Value address =
      SIPHON_TRY(callStatic(thread, *known(KnownClass::kClassLoader), "findNative",
                            "(Ljava/lang/ClassLoader;Ljava/lang/String;)J", {loader.javaHandle(), name}));
  return reinterpret_cast<void*>(address.bits);
}

Result<void*> findJniFunction(Thread& thread, const Method& method) {
  const Class& holder = *method.holder;
  const std::string symbols[] = {shortJniName(holder.name, method.name()),
                                 longJniName(holder.name, method.name(), method.descriptor())};
  // libjava is on no loader's list, and is needed long before those lists work.
  for (const std::string& symbol : symbols) {
    void* function = holder.loader()->isBoot() ? findInLibjava(thread, symbol.c_str()) : nullptr;
    if (function != nullptr) return function;
  }
  for (const std::string& symbol : symbols) {
    void* function = symbol.empty() ? nullptr : SIPHON_TRY(findInLoadedLibraries(thread, *holder.loader(), symbol));
    if (function != nullptr) return function;
  }
  return throwNew(thread, KnownClass::kUnsatisfiedLinkError, "'{}'", method.externalName());
}

}  // namespace

Result<void*> linkJniFunction(Thread& thread, Method& method) {
  void* function = __atomic_load_n(&method.jniFunction, __ATOMIC_ACQUIRE);
  if (function == nullptr) {
    function = SIPHON_TRY(findJniFunction(thread, method));
    __atomic_store_n(&method.jniFunction, function, __ATOMIC_RELEASE);
  }
  return function;
}

Result<void> bindNative(Thread& /*thread*/, Method& method) {
  // A JNI function is looked for in the call itself, so that an UnsatisfiedLinkError shows the method's frame.
  const NativeFunction builtinFunction = findBuiltin(method);
  method.nativeFunction = builtinFunction != nullptr ? builtinFunction : callJniMethod;
  return {};
}

}  // namespace siphon
