#include "vm/runtime/modules/modules.h"

#include <algorithm>

#include "vm/object/known.h"
#include "vm/runtime/library_access.h"
#include "vm/runtime/loader/class_loader.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/modules/module_registry.h"

namespace siphon {
namespace {

constinit LibraryField unnamedModuleField("java/lang/ClassLoader", "unnamedModule");
constinit LibraryField parentField("java/lang/ClassLoader", "parent");
constinit LibraryField moduleNameField("java/lang/Module", "name");
constinit LibraryField moduleLoaderField("java/lang/Module", "loader");

bool contains(const std::vector<Module*>& modules, const Module& module) {
  const std::lock_guard lock(moduleMutex());
  return std::find(modules.begin(), modules.end(), &module) != modules.end();
}

bool isJavaBaseDefined() { return javaBaseModule().object != nullptr; }

bool isDead(const Module* module) { return module->loader->unit().isDead(); }

/// The JDK's own modules all have the JDK's version, so messages leave it out.
bool showsVersion(const Module& module) {
  if (module.version.empty() || module.location.starts_with("jrt:/java.")) return false;
  return !(isTrustedLoader(*module.loader) && module.location.starts_with("jrt:/jdk."));
}

/// `module java.base of loader 'bootstrap'`.
std::string describePlace(const Class& type, bool withParent) {
  const Module& module = moduleOf(type);
  std::string text = module.isNamed() ? "module " + module.name : "unnamed module";
  if (showsVersion(module)) text += "@" + module.version;
  text += " of loader " + module.loader->nameAndId();
  if (withParent && module.loader->role() == ClassLoader::Role::kUser) {
    text += ", parent loader " + loaderOf(parentField.getObject(javaLoaderOf(*module.loader))).nameAndId();
  }
  return text;
}

}  // namespace

std::mutex& moduleMutex() {
  static constinit std::mutex mutex;
  return mutex;
}

/// Never destroyed, since daemon threads go on loading classes while the process exits.
std::vector<LoaderModules*>& allLoaderModules() {
  static auto* const all = new std::vector<LoaderModules*>();
  return *all;
}

Package* LoaderModules::findPackage(std::string_view name) const {
  const auto found = packages.find(name);
  return found != packages.end() ? found->second.get() : nullptr;
}

Package& LoaderModules::addPackage(std::string_view name, Module& module) {
  auto package = std::make_unique<Package>();
  package->name = name;
  package->module = &module;
  const std::string_view key = package->name;
  return *packages.emplace(key, std::move(package)).first->second;
}

LoaderModules& modulesOf(ClassLoader& loader) {
  if (loader.modules == nullptr) {
    loader.modules = new LoaderModules();
    loader.modules->unnamed.loader = &loader;
    loader.modules->unnamed.isOpen = true;
    allLoaderModules().push_back(loader.modules);
  }
  return *loader.modules;
}

Module& javaBaseModule() {
  static Module* const javaBase = [] {
    auto* module = new Module();
    module->name = "java.base";
    module->loader = &bootLoader();
    return module;
  }();
  return *javaBase;
}

Module& unnamedModuleOf(ClassLoader& loader) {
  const std::lock_guard lock(moduleMutex());
  return modulesOf(loader).unnamed;
}

Package& packageForNewClass(ClassLoader& loader, std::string_view className, std::string_view source) {
  const std::string_view name = classfile::packageOf(className);
  const std::lock_guard lock(moduleMutex());
  LoaderModules& modules = modulesOf(loader);
  Package* package = modules.findPackage(name);
  if (package == nullptr) {
    package = &modules.addPackage(name, loader.isBoot() && !isJavaBaseDefined() ? javaBaseModule() : modules.unnamed);
  }
  if (loader.isBoot() && package->bootSource.empty()) package->bootSource = source;
  return *package;
}

const Module* bootModuleOfPackage(std::string_view packageName) {
  if (!isJavaBaseDefined()) return &javaBaseModule();
  const std::lock_guard lock(moduleMutex());
  const Package* package = modulesOf(bootLoader()).findPackage(packageName);
  return package != nullptr && package->module->isNamed() ? package->module : nullptr;
}

Object* javaModuleOf(Module& module) {
  if (const Ref* root = module.object) return root->get();
  return module.loader->isBoot() ? nullptr : unnamedModuleField.getObject(javaLoaderOf(*module.loader));
}

Module* moduleOfObject(Object* javaModule) {
  auto* module = javaModule->get<Module*>(offsets.Module_vmModule);
  if (module != nullptr || moduleNameField.getObject(javaModule) != nullptr) return module;
  return &unnamedModuleOf(loaderOf(moduleLoaderField.getObject(javaModule)));
}

bool canRead(const Module& reader, const Module& other) {
  if (!reader.isNamed() || &reader == &other || &other == &javaBaseModule()) return true;
  return (!other.isNamed() && reader.readsAllUnnamed) || contains(reader.reads, other);
}

bool isExportedTo(const Package& package, const Module& reader) {
  if (package.exportedToAll || package.module == &reader || package.module->isOpen) return true;
  return (!reader.isNamed() && package.exportedToAllUnnamed) || contains(package.exportedTo, reader);
}

void forgetDeadModules() {
  const std::lock_guard lock(moduleMutex());
  for (LoaderModules* modules : allLoaderModules()) {
    for (const auto& module : modules->named) std::erase_if(module->reads, isDead);
    for (const auto& [name, package] : modules->packages) std::erase_if(package->exportedTo, isDead);
  }
  std::erase_if(javaBaseModule().reads, isDead);
  std::erase_if(allLoaderModules(), [](LoaderModules* modules) {
    if (!isDead(&modules->unnamed)) return false;
    modules->unnamed.loader->modules = nullptr;
    delete modules;
    return true;
  });
}

std::string describeModuleOf(const Class& type, bool withParent) {
  return fmt::format("{} is in {}", type.externalName(), describePlace(type, withParent));
}

std::string describeModulesOf(const Class& first, const Class& second, bool withParent) {
  if (&moduleOf(first) != &moduleOf(second)) {
    return fmt::format("{}; {}", describeModuleOf(first, withParent), describeModuleOf(second, withParent));
  }
  return fmt::format("{} and {} are in {}", first.externalName(), second.externalName(),
                     describePlace(second, withParent));
}

}  // namespace siphon
