// When Metaspace asks for a collection, and what happens to the units that a collection finds dead.
#include "vm/runtime/loader/class_unloading.h"

#include <algorithm>

#include "vm/base/flags.h"
#include "vm/base/log.h"
#include "vm/base/statistics.h"
#include "vm/object/profile.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/loader/class_building.h"
#include "vm/runtime/loader/class_identity.h"
#include "vm/runtime/loader/class_table.h"
#include "vm/runtime/modules/modules.h"

namespace siphon {
namespace {

/// Committed bytes at which the next class to be defined first causes a collection; 0 while the VM starts.
constinit std::atomic<size_t> threshold = 0;

std::optional<Exhausted> limitPassedBy(size_t bytes) {
  const MetaspaceUsage usage = metaspaceUsage();
  // Profiles and resolved constants are never refused, so part of the address range is kept for them.
  if (usage.committed + bytes > std::min<size_t>(flags.MaxMetaspaceSize, usage.reserved / 4 * 3)) {
    return Exhausted::kMetaspace;
  }
  if (usage.classUsed + sizeof(Class) > flags.CompressedClassSpaceSize) return Exhausted::kClassSpace;
  return std::nullopt;
}

void resetThreshold(size_t bytesWanted) {
  threshold = std::max<size_t>(flags.MetaspaceSize, 2 * (metaspaceUsage().committed + bytesWanted));
}

/// A large program that is starting has loaders that still grow, or that never die, and a collection would free
/// nothing.
bool mayMuchBeDead(size_t total) {
  size_t doubtful = 0;
  MetadataUnit::forEach([&](const MetadataUnit& unit) {
    if (!unit.isPermanent() && unit.bytesSinceGrowth() > total / 8) doubtful += unit.committedBytes();
  });
  return doubtful >= total / 4;
}

void countUnloaded(const Class& type) {
  if (type.isArray()) return;
  statistics.unloadedClasses++;
  statistics.unloadedClassBytes += static_cast<int64_t>(type.bytes.size());
  if (isLogging(LogTag::kClassUnload)) {
    log(LogTag::kClassUnload, "unloading class {} {:#018x}", type.externalName(), compactAddress(&type));
  }
}

void forgetDeadClassesIn(const Class& type) {
  for (Method& method : type.methods) forgetDeadClasses(method);
}

class ClassUnloader : public HeapClient {
 public:
  void unloadDeadUnits() override {
    MetadataUnit::forEach([](const MetadataUnit& unit) {
      unit.forEachClass([&](const Class& type) { unit.isDead() ? countUnloaded(type) : forgetDeadClassesIn(type); });
    });
    forgetDeadConstraints();
    forgetDeadIdentities();
    forgetDeadModules();
    MetadataUnit::forEach([](MetadataUnit& unit) {
      if (unit.isDead()) MetadataUnit::destroy(&unit);
    });
    trimMetaspace();
    if (threshold != 0) resetThreshold(0);
  }
};

}  // namespace

HeapClient& classUnloader() {
  static auto* unloader = new ClassUnloader();
  return *unloader;
}

bool startLimitingMetaspace() {
  threshold = std::max<size_t>(flags.MetaspaceSize, metaspaceUsage().committed);
  return !limitPassedBy(0);
}

Result<void> reserveMetaspace(Thread& thread, size_t bytes) {
  if (threshold == 0) return {};
  if (!limitPassedBy(bytes)) {
    const size_t wanted = metaspaceUsage().committed + bytes;
    if (wanted <= threshold) return {};
    if (!isSetByUser(&flags.MetaspaceSize) && !mayMuchBeDead(wanted)) {
      threshold = wanted + wanted / 4;
      return {};
    }
  }
  Heap::collectFully(thread, GcCause::kMetadataThreshold);
  if (limitPassedBy(bytes)) Heap::collectFully(thread, GcCause::kMetadataLastDitch, true);
  if (const std::optional<Exhausted> limit = limitPassedBy(bytes)) return throwOutOfMemory(thread, *limit);
  resetThreshold(bytes);
  return {};
}

}  // namespace siphon
