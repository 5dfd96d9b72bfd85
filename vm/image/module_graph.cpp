// The boot layer, handed to the class library through the hooks of jdk.internal.misc.CDS.
#include <algorithm>
#include <memory>

#include "vm/base/log.h"
#include "vm/image/image.h"
#include "vm/image/image_file.h"
#include "vm/image/module_options.h"
#include "vm/image/module_table.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/library_access.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/modules/module_definition.h"

namespace siphon::image {
namespace {

/// A static field that the initialiser of its class asks the VM to fill.
struct Root {
  std::string_view holder;
  std::string_view field;
};

/// Each comes after those whose objects it reaches.
constexpr Root kRoots[] = {
    {"java/util/ImmutableCollections", "archivedObjects"},
    {"java/lang/Module$ArchivedData", "archivedData"},
    {"java/lang/module/Configuration", "EMPTY_CONFIGURATION"},
    {"java/lang/ModuleLayer", "EMPTY_LAYER"},
    {"jdk/internal/loader/ArchivedClassLoaders", "archivedClassLoaders"},
    {"jdk/internal/module/ArchivedBootLayer", "archivedBootLayer"},
};

constexpr std::string_view kLoaders = "jdk/internal/loader/ClassLoaders";
constinit LibraryField loaderValuesField("java/lang/ClassLoader", "classLoaderValueMap");

/// Their static fields are set from the roots, or else are caches that only a plain boot fills.
constexpr std::string_view kTakers[] = {"java/lang/Module", "java/lang/System", kLoaders,
                                        "jdk/internal/loader/BuiltinClassLoader", "jdk/internal/module/Builder"};

constexpr std::string_view kBootstrap = "jdk/internal/module/ModuleBootstrap";
constexpr std::string_view kTakesLayer = "(Ljava/lang/ModuleLayer;)V";

/// From loadModuleGraph() to finishModuleGraph().
struct Graph {
  ModuleOptions options;
  ImageFile file;
  ObjectArchive objects;
  Bytes moduleTable;
  /// The state of the main thread's identity hashes when the objects had got theirs.
  uint32_t hashSeed = 0;
};

constinit Graph* graph = nullptr;

const Root* rootOf(const Class& type) {
  const Root* root =
      std::find_if(std::begin(kRoots), std::end(kRoots), [&](const Root& each) { return each.holder == type.name; });
  return root != std::end(kRoots) ? root : nullptr;
}

uint32_t offsetOfStatic(const Class& type, std::string_view name) {
  for (const Field& field : type.fields) {
    if (field.isStatic() && field.name() == name) return field.offset;
  }
  fatal("{} of this class library has no field {}", type.name, name);
}

Object* staticValue(std::string_view holder, std::string_view name) {
  const Class* type = findLoadedClass(bootLoader(), holder);
  return type != nullptr ? type->mirror()->getObject(offsetOfStatic(*type, name)) : nullptr;
}

Handle<> bootLayer(Thread& thread) { return thread.handle(staticValue("java/lang/System", "bootLayer")); }

/// Has a loader drop its class path, and all else that belongs to this run. Each class of it has a private method.
Result<void> resetLoader(Thread& thread, Handle<> loader) {
  const Argument arguments[] = {loader};
  for (const Class* type = loader->type(); type != nullptr; type = type->super) {
    if (Method* reset = type->findMethod("resetArchivedStates", "()V")) {
      SIPHON_TRY(callMethod(thread, *reset, arguments));
    }
  }
  return {};
}

bool takesFromArchive(const Class& type) {
  return rootOf(type) != nullptr || std::find(std::begin(kTakers), std::end(kTakers), type.name) != std::end(kTakers);
}

/// The steps with which a plain boot ends. They also take their options out of the system properties.
Result<void> applyOptions(Thread& thread, const ModuleOptions& options) {
  if (!options.roots.empty()) SIPHON_TRY(callStatic(thread, kBootstrap, "addModules", "()Ljava/util/Set;"));
  if (!options.hasAdditions) return {};
  const Handle<> layer = bootLayer(thread);
  SIPHON_TRY(callStatic(thread, kBootstrap, "addExtraReads", kTakesLayer, {layer}));
  SIPHON_TRY(callStatic(thread, kBootstrap, "addExtraExportsAndOpens", "(Ljava/lang/ModuleLayer;)Z", {layer}));
  SIPHON_TRY(callStatic(thread, kBootstrap, "addEnableNativeAccess", kTakesLayer, {layer}));
  return {};
}

Result<void> decline(std::string_view fileName, std::string_view reason) {
  logNotUsed(fileName, reason);
  return {};
}

}  // namespace

Result<void> loadModuleGraph(Thread& thread) {
  const ModuleOptions options = ModuleOptions::current();
  if (!options.obstacle.empty()) return decline(options.fileName, options.obstacle);
  std::optional<ImageFile> file = ImageFile::open(options.fileName, ImageFile::Check::kWhole);
  if (!file) return {};
  NumberReader input(file->content().data());
  if (input.text() != options.roots) return decline(options.fileName, "it was made for other root modules");

  std::unique_ptr<Graph> loaded(new Graph{options, std::move(*file), {}, input.block(), input.number()});
  if (!SIPHON_TRY(loaded->objects.load(thread, input))) return decline(options.fileName, "the heap is too small");
  graph = loaded.release();
  log(LogTag::kCds, "{} used", options.fileName);
  return {};
}

Result<void> initializeFromArchive(Thread& thread, Class& type) {
  const Root* root = graph != nullptr ? rootOf(type) : nullptr;
  if (root == nullptr) return {};
  // The field comes first, since the initialisers of the objects' classes read it.
  type.mirror()->setObject(offsetOfStatic(type, root->field), graph->objects.root(root - kRoots));
  return graph->objects.complete(thread, root - kRoots);
}

Result<void> defineArchivedModules(Thread& thread) {
  return graph != nullptr ? defineModulesOfTable(thread, NumberReader(graph->moduleTable.data()), graph->objects)
                          : Result<void>();
}

Result<void> finishModuleGraph(Thread& thread) {
  const std::unique_ptr<Graph> finished(std::exchange(graph, nullptr));
  if (finished == nullptr) return {};
  // So the program sees the identity hashes, and the order of hash tables, that it would after a plain boot.
  thread.hashSeed = finished->hashSeed;
  return applyOptions(thread, finished->options);
}

Result<std::string> writeModuleGraph(Thread& thread) {
  const ModuleOptions options = ModuleOptions::current();
  const auto refuse = [](std::string_view reason) {
    return fmt::format("Cannot archive the module graph: {}", reason);
  };
  if (!options.obstacle.empty()) return refuse(options.obstacle);
  if (options.hasAdditions) return refuse("options add to it");
  for (const Module* module : namedModules()) {
    if (module->name.starts_with("jdk.incubator.")) return refuse("each start must warn of its incubator modules");
  }
  const uint32_t hashSeed = thread.hashSeed;

  // The library does this itself only where there is no main module.
  SIPHON_TRY(callStatic(thread, "jdk/internal/module/ArchivedBootLayer", "archive", kTakesLayer, {bootLayer(thread)}));
  for (const std::string_view name : {"PLATFORM_LOADER", "APP_LOADER"}) {
    SIPHON_TRY(resetLoader(thread, thread.handle(staticValue(kLoaders, name))));
  }
  // The boot loader's stand-in defines no classes, and lacks the tables that those methods clear.
  loaderValuesField.setObject(staticValue(kLoaders, "BOOT_LOADER"), nullptr);

  ObjectArchiveWriter objects([](const Class& type) { return takesFromArchive(type); });
  for (const Root& root : kRoots) objects.addRoot(staticValue(root.holder, root.field));
  if (!objects.failure().empty()) return refuse(objects.failure());
  NumberWriter moduleTable;
  writeModuleTable(moduleTable, objects);

  NumberWriter output;
  output.text(options.roots);
  output.block(moduleTable.bytes);
  output.number(hashSeed);
  objects.write(output);
  return ImageFile::write(options.fileName, ImageFile::Check::kWhole, output.bytes);
}

}  // namespace siphon::image
