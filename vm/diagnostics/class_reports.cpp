#include "vm/diagnostics/class_reports.h"

#include <map>
#include <vector>

#include "vm/diagnostics/names.h"
#include "vm/object/java_string.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/library_access.h"
#include "vm/runtime/loader/class_loader.h"
#include "vm/thread/safepoint.h"

namespace siphon {
namespace {

constexpr std::string_view kFinalizerEntry = "java/lang/ref/FinalizerHistogram$Entry";

constinit LibraryField loaderNameField("java/lang/ClassLoader", "name");
constinit LibraryField entryCountField(kFinalizerEntry, "instanceCount");
constinit LibraryField entryClassField(kFinalizerEntry, "className");

struct Footprint {
  void add(const Footprint& other) {
    classes += other.classes;
    committed += other.committed;
    used += other.used;
  }
  std::string row(std::string_view start, std::string_view end) const {
    return fmt::format("{:<58}  {:6}  {:8}  {:8}  {}\n", start, classes, committed, used, end);
  }

  size_t classes = 0;
  size_t committed = 0;
  size_t used = 0;
};

struct LoaderFootprint {
  Footprint own;
  /// Of the hidden classes that can be unloaded before it.
  Footprint hidden;
};

std::map<const ClassLoader*, LoaderFootprint> measureLoaders() {
  std::map<const ClassLoader*, LoaderFootprint> loaders;
  MetadataUnit::forEach([&](const MetadataUnit& unit) {
    if (unit.loader() == nullptr) return;
    Footprint footprint{0, unit.committedBytes(), unit.usedBytes()};
    unit.forEachClass([&](const Class& type) { footprint.classes += type.isPrimitive ? 0 : 1; });
    LoaderFootprint& loader = loaders[unit.loader()];
    (&unit == &unit.loader()->unit() ? loader.own : loader.hidden).add(footprint);
  });
  return loaders;
}

const Object* parentOf(const Object* loader) {
  return loader != nullptr ? loader->getObject(offsets.ClassLoader_parent) : nullptr;
}

std::string loaderLabel(const Object* loader) {
  if (loader == nullptr) return "<bootstrap>";
  const String* name = loaderNameField.getObject<String>(loader);
  return (name != nullptr ? fmt::format("\"{}\", ", name->toUtf8()) : "") + printableName(*loader->type());
}

}  // namespace

std::string describeLoaderStatistics(Thread& thread) {
  std::string text = "ClassLoader         Parent              CLD*               Classes   ChunkSz   BlockSz  Type\n";
  auto classAddress = [](const Object* loader) { return addressText(loader != nullptr ? loader->type() : nullptr); };
  const SafepointScope safepoint(thread, "ClassLoaderStatsOperation");
  const auto loaders = measureLoaders();
  Footprint total;
  for (const auto& [loader, footprint] : loaders) {
    const Object* object = loader->javaHandle().get();
    text += footprint.own.row(
        fmt::format("{}  {}  {}", classAddress(object), classAddress(parentOf(object)), addressText(loader)),
        object != nullptr ? printableName(*object->type()) : "<boot class loader>");
    if (footprint.hidden.classes != 0) text += footprint.hidden.row("", " + hidden classes");
    total.add(footprint.own);
    total.add(footprint.hidden);
  }
  return text + total.row(fmt::format("Total = {}", loaders.size()), "") +
         "ChunkSz: Total size of all allocated metaspace chunks\n"
         "BlockSz: Total size of all allocated metaspace blocks (each chunk has several blocks)\n";
}

std::string describeLoaderTree(Thread& thread) {
  constexpr size_t kIndent = 6;
  constexpr size_t kDeepestIndented = 32;
  const SafepointScope safepoint(thread, "ClassLoaderHierarchyOperation");
  // The boot loader is null. A parent may be one that the VM has never met.
  std::map<const Object*, size_t> classCounts;
  std::multimap<const Object*, const Object*> children;
  for (const auto& [loader, footprint] : measureLoaders()) {
    const Object* object = loader->javaHandle().get();
    for (const Object* at = object; at != nullptr && classCounts.emplace(at, 0).second; at = parentOf(at)) {
      children.emplace(parentOf(at), at);
    }
    classCounts[object] = footprint.own.classes + footprint.hidden.classes;
  }
  std::string text;
  for (std::vector<std::pair<const Object*, size_t>> pending{{nullptr, 0}}; !pending.empty();) {
    const auto [loader, depth] = pending.back();
    pending.pop_back();
    text += fmt::format("{:{}}+-- {} (classes: {})\n", "", kIndent * std::min(depth, kDeepestIndented),
                        loaderLabel(loader), classCounts[loader]);
    for (auto [child, end] = children.equal_range(loader); child != end; ++child) {
      pending.emplace_back(child->second, depth + 1);
    }
  }
  return text;
}

Result<std::string> describeFinalizerQueue(Thread& thread) {
  const Value result = SIPHON_TRY(callStatic(thread, "java/lang/ref/FinalizerHistogram", "getFinalizerHistogram",
                                             fmt::format("()[L{};", kFinalizerEntry)));
  const auto* entries = static_cast<const ObjectArray*>(result.asObject());
  if (entries->length() == 0) return "No instances waiting for finalization found\n";
  std::string text =
      "Unreachable instances waiting for finalization\n#instances  class name\n-----------------------\n";
  for (int32_t i = 0; i < entries->length(); i++) {
    text += fmt::format("{:10}  {}\n", entryCountField.get<int32_t>(entries->at(i)),
                        entryClassField.getObject<String>(entries->at(i))->toUtf8());
  }
  return text;
}

}  // namespace siphon
