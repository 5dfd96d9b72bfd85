#pragma once

#include <atomic>
#include <string>
#include <string_view>
#include <vector>

#include "vm/object/class.h"

// Run-time modules and packages (JVMS 5.3.6). For running threads; nothing here blocks, collects or throws.
// module_definition.h has what the class library does to change them.
namespace siphon {

/// A named module, or the unnamed module of a loader. It lives as long as its loader.
struct Module {
  /// Empty for an unnamed module.
  std::string name;
  /// Empty if it has none.
  std::string version;
  /// Such as `jrt:/java.base`; empty if it has none.
  std::string location;
  ClassLoader* loader = nullptr;
  /// The root of the java.lang.Module; see javaModuleOf().
  std::atomic<Ref*> object = nullptr;
  /// It exports all its packages to everyone, as open and unnamed modules do.
  bool isOpen = false;
  std::atomic<bool> readsAllUnnamed = false;
  std::vector<Module*> reads;

  bool isNamed() const { return !name.empty(); }
};

/// A run-time package: there is one for each name and defining loader, so they compare by address.
struct Package {
  /// In internal form, `java/lang`; empty for the unnamed package.
  std::string name;
  Module* module = nullptr;
  /// Where the boot loader found its first class; empty until then, and for other loaders.
  std::string bootSource;
  std::atomic<bool> exportedToAll = false;
  std::atomic<bool> exportedToAllUnnamed = false;
  std::vector<Module*> exportedTo;
};

/// Exists from the start, before the library has defined it.
Module& javaBaseModule();
Module& unnamedModuleOf(ClassLoader& loader);
/// Primitive types and their arrays, whose package may be null, are in java.base.
inline Module& moduleOf(const Class& type) {
  return type.package != nullptr ? *type.package->module : javaBaseModule();
}

/// The package of a class that `loader` is defining, made if it is new. A package that no module has claimed is in the
/// loader's unnamed module or, for the boot loader until java.base is defined, in java.base. `source` is where the boot
/// loader read the class from: any text for the module image, the entry's path for -Xbootclasspath/a, or else empty.
Package& packageForNewClass(ClassLoader& loader, std::string_view className, std::string_view source = {});
/// The named module of the boot loader that holds this package, or null. Until java.base is defined, always java.base.
const Module* bootModuleOfPackage(std::string_view packageName);

/// The java.lang.Module. Null for java.base until it is defined: that step sets Class.module in the mirrors of all
/// primitive types, all classes that forEachLoadedClass() gives, and their array classes.
Object* javaModuleOf(Module& module);
/// The VM's side of a java.lang.Module; null for a named one that has not been defined to the VM.
Module* moduleOfObject(Object* javaModule);

bool canRead(const Module& reader, const Module& other);
bool isExportedTo(const Package& package, const Module& reader);

/// Drops the modules and packages of loaders whose unit is not marked, and all edges to them. Called once in each
/// HeapClient::unloadDeadUnits(), before any unit is destroyed.
void forgetDeadModules();

/// `java.lang.String is in module java.base of loader 'bootstrap'`. With `withParent`, the loader is followed by
/// `, parent loader 'app'`, as in the messages about loader constraints.
std::string describeModuleOf(const Class& type, bool withParent = false);
/// `A and B are in unnamed module of loader 'app'` or, if their modules differ, both descriptions with `; ` between.
std::string describeModulesOf(const Class& first, const Class& second, bool withParent = false);

}  // namespace siphon
