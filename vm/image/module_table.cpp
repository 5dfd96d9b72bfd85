#include "vm/image/module_table.h"

#include <algorithm>

#include "vm/runtime/library_access.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/modules/module_definition.h"

namespace siphon::image {
namespace {

constinit LibraryField loaderField("java/lang/Module", "loader");

void writeIndices(NumberWriter& output, const std::vector<Module*>& some, const std::vector<Module*>& all) {
  output.number(some.size());
  for (const Module* module : some) {
    const auto found = std::find(all.begin(), all.end(), module);
    if (found == all.end()) fatalError("the boot layer has an edge to an unnamed module");
    output.number(found - all.begin());
  }
}

void readIndices(NumberReader& input, std::vector<Module*>& some, const std::vector<Module*>& all) {
  some.resize(input.number());
  for (Module*& module : some) module = all[input.number()];
}

Result<Module*> defineNext(Thread& thread, NumberReader& input, const ObjectArchive& objects) {
  const HandleScope scope(thread);
  const Handle<> javaModule = thread.handle(objects.anchor(input.number()));
  SIPHON_TRY(defineModule(thread, javaModule,
                          {.loader = loaderOf(loaderField.getObject(javaModule.get())),
                           .name = std::string(input.text()),
                           .version = std::string(input.text()),
                           .location = std::string(input.text()),
                           .isOpen = input.number() != 0,
                           .packages = {}}));
  return moduleOfObject(javaModule.get());
}

}  // namespace

void writeModuleTable(NumberWriter& output, ObjectArchiveWriter& objects) {
  const std::vector<Module*> modules = namedModules();
  output.number(modules.size());
  for (Module* module : modules) {
    output.number(objects.anchor(javaModuleOf(*module)));
    output.text(module->name);
    output.text(module->version);
    output.text(module->location);
    output.number(module->isOpen ? 1 : 0);
  }
  for (const Module* module : modules) {
    output.number(module->readsAllUnnamed ? 1 : 0);
    writeIndices(output, module->reads, modules);
    const std::vector<Package*> packages = packagesOf(*module);
    output.number(packages.size());
    for (const Package* package : packages) {
      output.text(package->name);
      output.number(package->exportedToAll ? 1 : 0);
      output.number(package->exportedToAllUnnamed ? 1 : 0);
      writeIndices(output, package->exportedTo, modules);
    }
  }
}

// No other thread runs Java code yet, so the lists are filled without their lock.
Result<void> defineModulesOfTable(Thread& thread, NumberReader input, const ObjectArchive& objects) {
  std::vector<Module*> modules(input.number());
  for (Module*& module : modules) module = SIPHON_TRY(defineNext(thread, input, objects));
  for (Module* module : modules) {
    module->readsAllUnnamed = input.number() != 0;
    readIndices(input, module->reads, modules);
    input.repeat([&] {
      Package& package = definePackage(*module, input.text());
      package.exportedToAll.store(input.number() != 0, std::memory_order_relaxed);
      package.exportedToAllUnnamed.store(input.number() != 0, std::memory_order_relaxed);
      readIndices(input, package.exportedTo, modules);
    });
  }
  return {};
}

}  // namespace siphon::image
