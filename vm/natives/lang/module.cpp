// java.lang.Module, and the boot loader's packages.

#include <algorithm>

#include "vm/natives/jni_entry.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/library_access.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/modules/module_definition.h"
#include "vm/runtime/reflection.h"
#include "vm/runtime/strings.h"

namespace siphon {
namespace {

constinit LibraryField nameField("java/lang/Module", "name");
constinit LibraryField loaderField("java/lang/Module", "loader");

std::string textOrEmpty(const String* string) { return string != nullptr ? string->toModifiedUtf8() : std::string(); }

std::string internalName(const String* packageName) {
  std::string name = packageName->toModifiedUtf8();
  std::replace(name.begin(), name.end(), '.', '/');
  return name;
}

/// `role` names the argument in errors.
Result<Module*> requireModule(Thread& thread, jobject javaModule, std::string_view role) {
  Object* object = handleOf(javaModule).get();
  if (object == nullptr) return throwNew(thread, KnownClass::kNullPointerException, "{} is null", role);
  if (Module* module = moduleOfObject(object)) return module;
  return throwNew(thread, KnownClass::kIllegalArgumentException, "{} is not valid", role);
}

/// Calls `change` with the package, unless the module exports everything anyway.
Result<void> changeExports(Thread& thread, jobject javaModule, jstring packageName,
                           FunctionRef<void(Package&)> change) {
  if (packageName == nullptr) return throwNew(thread, KnownClass::kNullPointerException, "package is null");
  const Module& module = *SIPHON_TRY(requireModule(thread, javaModule, "from_module"));
  if (module.isOpen) return {};
  const std::string name = internalName(handleOf<String>(packageName).get());
  Package* package = findPackage(module, name);
  if (package == nullptr) {
    return throwNew(thread, KnownClass::kIllegalArgumentException, "Package {} not found in from_module {}", name,
                    module.name);
  }
  change(*package);
  return {};
}

Result<std::vector<std::string>> packageNames(Thread& thread, const ObjectArray* packages) {
  std::vector<std::string> names;
  for (int32_t i = 0; packages != nullptr && i < packages->length(); i++) {
    if (!isInstance(packages->at(i), *known(KnownClass::kString))) {
      return throwNew(thread, KnownClass::kIllegalArgumentException, "Bad package name");
    }
    names.push_back(internalName(packages->at<String>(i)));
  }
  return names;
}

}  // namespace

SIPHON_EXPORT void JVM_DefineModule(JNIEnv* env, jobject javaModule, jboolean isOpen, jstring version, jstring location,
                                    jobjectArray packages) {
  enterVm(env, [&](Thread& thread) -> Result<void> {
    const Handle<> module = handleOf(javaModule);
    if (module.isNull()) return throwNew(thread, KnownClass::kNullPointerException, "Null module object");
    const std::string name = textOrEmpty(nameField.getObject<String>(module.get()));
    if (name.empty()) return throwNew(thread, KnownClass::kIllegalArgumentException, "Module name cannot be null");
    std::vector<std::string> names = SIPHON_TRY(packageNames(thread, handleOf<ObjectArray>(packages).get()));
    return defineModule(thread, module,
                        {.loader = loaderOf(loaderField.getObject(module.get())),
                         .name = name,
                         .version = textOrEmpty(handleOf<String>(version).get()),
                         .location = textOrEmpty(handleOf<String>(location).get()),
                         .isOpen = isOpen != JNI_FALSE,
                         .packages = std::move(names)});
  });
}

SIPHON_EXPORT void JVM_SetBootLoaderUnnamedModule(JNIEnv* env, jobject module) {
  enterVm(env, [&](Thread& /*thread*/) { setBootUnnamedModule(handleOf(module).get()); });
}

SIPHON_EXPORT void JVM_AddReadsModule(JNIEnv* env, jobject from, jobject to) {
  enterVm(env, [&](Thread& thread) -> Result<void> {
    Module* reader = SIPHON_TRY(requireModule(thread, from, "from_module"));
    addReads(*reader, to != nullptr ? SIPHON_TRY(requireModule(thread, to, "to_module")) : nullptr);
    return {};
  });
}

SIPHON_EXPORT void JVM_AddModuleExports(JNIEnv* env, jobject from, jstring packageName, jobject to) {
  enterVm(env, [&](Thread& thread) -> Result<void> {
    Module* reader = SIPHON_TRY(requireModule(thread, to, "to_module"));
    return changeExports(thread, from, packageName, [&](Package& package) { addExport(package, *reader); });
  });
}

SIPHON_EXPORT void JVM_AddModuleExportsToAll(JNIEnv* env, jobject from, jstring packageName) {
  enterVm(env, [&](Thread& thread) {
    return changeExports(thread, from, packageName, [](Package& package) { package.exportedToAll = true; });
  });
}

SIPHON_EXPORT void JVM_AddModuleExportsToAllUnnamed(JNIEnv* env, jobject from, jstring packageName) {
  enterVm(env, [&](Thread& thread) {
    return changeExports(thread, from, packageName, [](Package& package) { package.exportedToAllUnnamed = true; });
  });
}

SIPHON_EXPORT jstring JVM_GetSystemPackage(JNIEnv* env, jstring name) {
  return enterVm<jstring>(env, [&](Thread& thread) -> Result<String*> {
    const std::string location = bootPackageLocation(textOrEmpty(handleOf<String>(name).get()));
    if (location.empty()) return nullptr;
    return newString(thread, location);
  });
}

SIPHON_EXPORT jobjectArray JVM_GetSystemPackages(JNIEnv* env) {
  return enterVm<jobjectArray>(env, [](Thread& thread) {
    const std::vector<std::string> names = loadedBootPackages();
    return makeObjectArray(thread, *known(KnownClass::kString), names.size(), [&](size_t index) -> Result<Object*> {
      return SIPHON_TRY(newString(thread, names[index]));
    });
  });
}

}  // namespace siphon
