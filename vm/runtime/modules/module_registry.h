#pragma once

#include <memory>
#include <mutex>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "vm/runtime/modules/modules.h"

// The tables behind modules.h and module_definition.h. Private to this folder.
namespace siphon {

/// The modules and packages of one class loader.
struct LoaderModules {
  Module unnamed;
  std::vector<std::unique_ptr<Module>> named;
  /// Each key is its package's own name.
  std::unordered_map<std::string_view, std::unique_ptr<Package>> packages;

  Package* findPackage(std::string_view name) const;
  Package& addPackage(std::string_view name, Module& module);
};

/// Guards all tables, and the lists in Module and Package. No holder polls or allocates in the heap.
std::mutex& moduleMutex();
/// With the mutex held.
LoaderModules& modulesOf(ClassLoader& loader);
std::vector<LoaderModules*>& allLoaderModules();

}  // namespace siphon
