#include "vm/runtime/modules/module_definition.h"

#include <algorithm>

#include "vm/object/known.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/loader/class_loader.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/modules/module_registry.h"

namespace siphon {
namespace {

void addOnce(std::vector<Module*>& modules, Module& module) {
  const std::lock_guard lock(moduleMutex());
  if (std::find(modules.begin(), modules.end(), &module) == modules.end()) modules.push_back(&module);
}

void bind(Module& module, Object* javaModule) {
  javaModule->set(offsets.Module_vmModule, &module);
  module.object = module.loader->unit().addRoot(javaModule);
}

/// Why the module cannot join those of its loader, or nothing.
std::string findConflict(const LoaderModules& modules, const ModuleDefinition& definition) {
  for (const auto& module : modules.named) {
    if (module->name == definition.name) return fmt::format("Module {} is already defined", definition.name);
  }
  for (const std::string& name : definition.packages) {
    const Package* package = modules.findPackage(name);
    if (package == nullptr) continue;
    const Module& owner = *package->module;
    return fmt::format("Package {} for module {} is already in {} defined to the class loader", name, definition.name,
                       owner.isNamed() ? "another module, " + owner.name + "," : "the unnamed module");
  }
  return {};
}

void fill(Module& module, LoaderModules& modules, Object* javaModule, const ModuleDefinition& definition) {
  module.name = definition.name;
  module.version = definition.version;
  module.location = definition.location;
  module.loader = &definition.loader;
  module.isOpen = definition.isOpen;
  for (const std::string& name : definition.packages) {
    if (modules.findPackage(name) == nullptr) modules.addPackage(name, module);
  }
  bind(module, javaModule);
}

/// Returns the conflict, if there is one.
std::string addModule(Object* javaModule, const ModuleDefinition& definition) {
  const std::lock_guard lock(moduleMutex());
  LoaderModules& modules = modulesOf(definition.loader);
  std::string conflict = findConflict(modules, definition);
  if (conflict.empty()) fill(*modules.named.emplace_back(std::make_unique<Module>()), modules, javaModule, definition);
  return conflict;
}

/// Every class that has been loaded so far is in java.base.
void fixEarlyMirrors(Object* javaBase) {
  auto fixWithArrays = [&](Class& element) {
    for (Class* type = &element; type != nullptr; type = type->arrayClass) {
      type->mirror()->setObject(offsets.Class_module, javaBase);
    }
  };
  for (Class* primitive : primitiveClasses) {
    if (primitive != nullptr) fixWithArrays(*primitive);
  }
  forEachLoadedClass(fixWithArrays);
}

Result<void> defineJavaBase(Thread& thread, Object* javaModule, const ModuleDefinition& definition) {
  if (!definition.loader.isBoot()) {
    return throwNew(thread, KnownClass::kIllegalArgumentException, "Class loader must be the boot class loader");
  }
  if (javaBaseModule().object != nullptr) {
    return throwNew(thread, KnownClass::kInternalError, "Module java.base is already defined");
  }
  {
    const std::lock_guard lock(moduleMutex());
    fill(javaBaseModule(), modulesOf(bootLoader()), javaModule, definition);
  }
  fixEarlyMirrors(javaModule);
  return {};
}

}  // namespace

Result<void> defineModule(Thread& thread, Handle<> javaModule, const ModuleDefinition& definition) {
  if (definition.name == javaBaseModule().name) return defineJavaBase(thread, javaModule.get(), definition);
  for (const std::string& name : definition.packages) {
    if ((name == "java" || name.starts_with("java/")) && !isTrustedLoader(definition.loader)) {
      return throwNew(thread, KnownClass::kIllegalArgumentException,
                      "Class loader (instance of): {} tried to define prohibited package name: {}",
                      definition.loader.nameAndId(), classfile::dottedName(name));
    }
  }
  const std::string conflict = addModule(javaModule.get(), definition);
  if (!conflict.empty()) return throwWithMessage(thread, KnownClass::kIllegalStateException, conflict);
  return {};
}

Package& definePackage(Module& module, std::string_view name) {
  const std::lock_guard lock(moduleMutex());
  LoaderModules& modules = modulesOf(*module.loader);
  Package* package = modules.findPackage(name);
  return package != nullptr ? *package : modules.addPackage(name, module);
}

std::vector<Module*> namedModules() {
  std::vector<Module*> named{&javaBaseModule()};
  const std::lock_guard lock(moduleMutex());
  for (const LoaderModules* modules : allLoaderModules()) {
    for (const auto& module : modules->named) named.push_back(module.get());
  }
  return named;
}

std::vector<Package*> packagesOf(const Module& module) {
  std::vector<Package*> packages;
  const std::lock_guard lock(moduleMutex());
  for (const auto& [name, package] : modulesOf(*module.loader).packages) {
    if (package->module == &module) packages.push_back(package.get());
  }
  return packages;
}

void setBootUnnamedModule(Object* javaModule) { bind(unnamedModuleOf(bootLoader()), javaModule); }

void addReads(Module& reader, Module* other) {
  if (other == nullptr) {
    reader.readsAllUnnamed = true;
  } else if (reader.isNamed() && other != &reader) {
    addOnce(reader.reads, *other);
  }
}

Package* findPackage(const Module& module, std::string_view name) {
  const std::lock_guard lock(moduleMutex());
  Package* package = modulesOf(*module.loader).findPackage(name);
  return package != nullptr && package->module == &module ? package : nullptr;
}

void addExport(Package& package, Module& reader) {
  if (!package.exportedToAll && package.module != &reader) addOnce(package.exportedTo, reader);
}

std::vector<std::string> loadedBootPackages() {
  const std::lock_guard lock(moduleMutex());
  std::vector<std::string> names;
  for (const auto& [name, package] : modulesOf(bootLoader()).packages) {
    if (!name.empty() && !package->bootSource.empty()) names.emplace_back(name);
  }
  return names;
}

std::string bootPackageLocation(std::string_view name) {
  const std::lock_guard lock(moduleMutex());
  const Package* package = modulesOf(bootLoader()).findPackage(name);
  if (name.empty() || package == nullptr || package->bootSource.empty()) return {};
  return package->module->location.empty() ? package->bootSource : package->module->location;
}

}  // namespace siphon
