#include "vm/diagnostics/heap_reports.h"

#include <fmt/core.h>

#include <cstring>

#include "vm/base/flags.h"
#include "vm/base/statistics.h"
#include "vm/code/code_cache.h"
#include "vm/heap/gc_log.h"

namespace siphon {
namespace {

/// G1's flag has no meaning here, and is 0 as under HotSpot's other collectors.
uint64_t heapFlagValue(std::string_view name) {
  const FlagInfo* flag = findFlag(name);
  uint64_t value = 0;
  if (flag != nullptr) std::memcpy(&value, flag->value, sizeof value);
  return value == Flags::kNoLimit ? UINT64_MAX : value;  // HotSpot's "no limit", which scripts know.
}

uint64_t kilobytes(uint64_t bytes) { return bytes >> 10; }

}  // namespace

attach::HeapSummary summarizeHeap() {
  const HeapSnapshot heap = takeHeapSnapshot();
  auto space = [](const SpaceUsage& usage) { return attach::HeapSummary::Space{usage.capacity, usage.used}; };
  attach::HeapSummary summary{.eden = space(heap.eden),
                              .from = space(heap.from()),
                              .to = space(heap.to()),
                              .old = space(heap.old),
                              .internedStrings = static_cast<uint64_t>(statistics.internedStrings),
                              .internedBytes = static_cast<uint64_t>(statistics.internedStringBytes)};
  for (size_t i = 0; i < summary.flags.size(); i++) summary.flags[i] = heapFlagValue(attach::kHeapFlags[i].name);
  return summary;
}

std::string describeHeap() { return gc_log::describeLayout(takeHeapSnapshot()); }

std::string describeMetaspace() {
  const HeapSnapshot heap = takeHeapSnapshot();
  auto limit = [](uint64_t bytes) {
    return bytes == Flags::kNoLimit ? std::string("unlimited") : fmt::format("{}K", kilobytes(bytes));
  };
  return fmt::format(
      "{}\nClasses: {} loaded, {} unloaded\nMaxMetaspaceSize: {}\nCompressedClassSpaceSize: {}\n"
      "Initial GC threshold: {}\n",
      gc_log::describeMetadata(heap), statistics.loadedClasses.load(), statistics.unloadedClasses.load(),
      limit(flags.MaxMetaspaceSize), limit(flags.CompressedClassSpaceSize), limit(flags.MetaspaceSize));
}

std::string describeCodeCache() {
  const uint64_t size = kilobytes(CodeCache::capacity());
  const uint64_t used = kilobytes(CodeCache::usedBytes());
  return fmt::format("CodeCache: size={}Kb used={}Kb free={}Kb\n compilation: {}\n", size, used, size - used,
                     flags.UseCompiler ? "enabled" : "disabled (interpreter mode)");
}

std::string describeStringTable() {
  return fmt::format("StringTable statistics:\nNumber of literals      : {:9} = {:9} bytes\n",
                     statistics.internedStrings.load(), statistics.internedStringBytes.load());
}

}  // namespace siphon
