#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "vm/base/result.h"
#include "vm/runtime/modules/modules.h"
#include "vm/thread/thread.h"

// How the class library tells the VM about modules. Package names are in internal form.
namespace siphon {

struct ModuleDefinition {
  ClassLoader& loader;
  std::string name;
  std::string version;
  std::string location;
  bool isOpen;
  std::vector<std::string> packages;
};

/// Defines all of the module or none of it.
Result<void> defineModule(Thread& thread, Handle<> javaModule, const ModuleDefinition& definition);
/// Adds a package that no other module of the loader has.
Package& definePackage(Module& module, std::string_view name);
void setBootUnnamedModule(Object* javaModule);

/// java.base is the first.
std::vector<Module*> namedModules();
std::vector<Package*> packagesOf(const Module& module);

/// A null `other` stands for all unnamed modules.
void addReads(Module& reader, Module* other);

/// Null if the module has no such package.
Package* findPackage(const Module& module, std::string_view name);
void addExport(Package& package, Module& reader);

/// The packages from which the boot loader has loaded a class.
std::vector<std::string> loadedBootPackages();
/// Where the boot loader found that package; empty if it has loaded no class from it.
std::string bootPackageLocation(std::string_view name);

}  // namespace siphon
