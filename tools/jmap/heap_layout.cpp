#include "tools/jmap/heap_layout.h"

#include <algorithm>

#include "tools/common/output.h"
#include "tools/common/text.h"

namespace siphon::tools {
namespace {

using Space = HeapReport::Space;

struct CollectorNames {
  Collector collector;
  std::string_view title;
  bool showsThreads;
  std::string_view youngHeading{};  ///< Empty where a New Generation block stands in its place.
  std::string_view oldHeading{};
};

constexpr CollectorNames kCollectors[] = {
    {Collector::kUnknown, "", false},
    {Collector::kSiphon, "Siphon generational GC", false, "Young Generation", "Old Generation"},
    {Collector::kSerial, "Mark Sweep Compact GC", false, "", "tenured generation:"},
    {Collector::kParallel, "Parallel GC", true, "PS Young Generation", "PS Old Generation"},
    {Collector::kCms, "Concurrent Mark-Sweep GC", false, "", "concurrent mark-sweep generation:"},
    {Collector::kG1, "Garbage-First (G1) GC", true},
    {Collector::kZ, "ZGC", true},
    {Collector::kShenandoah, "Shenandoah GC", true},
    {Collector::kEpsilon, "Epsilon (no-op) GC", false},
};

const CollectorNames& namesOf(Collector collector) {
  return *std::find_if(std::begin(kCollectors), std::end(kCollectors),
                       [=](const CollectorNames& names) { return names.collector == collector; });
}

/// Java's Double.toString, for a value that is not negative.
std::string javaDouble(double value) {
  bool isPlain = value == 0 || (value >= 1e-3 && value < 1e7);
  char buffer[32];
  char* end =
      std::to_chars(buffer, std::end(buffer), value, isPlain ? std::chars_format::fixed : std::chars_format::scientific)
          .ptr;
  auto [digits, exponent] = splitOnce({buffer, end}, 'e');
  std::string text = fmt::format("{}{}", digits, contains(digits, ".") ? "" : ".0");
  if (isPlain) return text;
  return fmt::format("{}E{}{}", text, exponent.starts_with('-') ? "-" : "",
                     parseInteger<int>(exponent.substr(1)).value_or(0));
}

std::string sizeText(uint64_t bytes) {
  if (static_cast<int64_t>(bytes) < 0) return fmt::format("{} MB", bytes >> 20);
  return fmt::format("{} ({}MB)", bytes, javaDouble(static_cast<double>(bytes) / (1 << 20)));
}

std::string sizeLine(std::string_view label, Bytes bytes) {
  return bytes ? fmt::format("   {} = {}\n", label, sizeText(*bytes)) : "";
}

std::string regionsLine(std::string_view label, Bytes bytes, Bytes regionSize) {
  return bytes && regionSize > 0U ? fmt::format("   {} = {}\n", label, (*bytes + *regionSize - 1) / *regionSize) : "";
}

std::string usageLines(const Space& space) {
  std::string text = sizeLine("capacity", space.capacity) + sizeLine("used    ", space.used);
  if (!space.capacity || !space.used) return text;
  auto [capacity, used] = std::pair(*space.capacity, *space.used);
  double percent = capacity == 0 ? 0 : static_cast<double>(used) * 100.0 / static_cast<double>(capacity);
  return text + sizeLine("free    ", capacity - std::min(used, capacity)) +
         fmt::format("   {}% used\n", javaDouble(percent));
}

std::string preamble(const HeapReport& report) {
  std::string text =
      fmt::format("Attaching to process ID {}, please wait...\nDebugger attached successfully.\n", report.pid);
  if (report.vmName)
    text += contains(*report.vmName, "Client") ? "Client compiler detected.\n" : "Server compiler detected.\n";
  if (report.vmVersion) text += fmt::format("JVM version is {}\n", oneLine(*report.vmVersion));
  text += '\n';
  if (report.flag("UseParNewGC") == 1U) text += "using parallel threads in the new generation.\n";
  if (report.flag("UseTLAB") == 1U) text += "using thread-local object allocation.\n";
  const CollectorNames& names = namesOf(report.collector);
  text += names.title;
  if (auto threads = report.flag("ParallelGCThreads"); threads && names.showsThreads)
    text += fmt::format(" with {} thread(s)", *threads);
  return text + '\n';
}

std::string configuration(const HeapReport& report) {
  std::string text;
  for (auto [name, isSize] : attach::kHeapFlags) {
    if (auto value = report.flag(name))
      text += fmt::format("   {:<24} = {}\n", name, isSize ? sizeText(*value) : std::to_string(*value));
  }
  return text;
}

std::string generations(const HeapReport& report) {
  auto add = [](Bytes a, Bytes b) { return a && b ? Bytes(*a + *b) : std::nullopt; };
  const CollectorNames& names = namesOf(report.collector);
  std::string young = fmt::format("{}\n", names.youngHeading);
  if (names.youngHeading.empty()) {
    young = "New Generation (Eden + 1 Survivor Space):\n" +
            usageLines({add(report.eden.capacity, report.from.capacity), add(report.eden.used, report.from.used)});
  }
  return fmt::format("{}Eden Space:\n{}From Space:\n{}To Space:\n{}{}\n{}", young, usageLines(report.eden),
                     usageLines(report.from), usageLines(report.to), names.oldHeading, usageLines(report.old));
}

std::string g1Regions(const HeapReport& report) {
  auto block = [&](const Space& space, Bytes inRegions) {
    return regionsLine("regions ", inRegions, report.regionSize) + usageLines(space);
  };
  return fmt::format("G1 Heap:\n{}G1 Young Generation:\nEden Space:\n{}Survivor Space:\n{}G1 Old Generation:\n{}",
                     block({report.heap.max, report.heap.used}, report.heap.max), block(report.eden, report.eden.used),
                     block(report.from, report.from.used), block(report.old, report.old.used));
}

std::string usage(const HeapReport& report) {
  const HeapTotals& heap = report.heap;
  if (hasSurvivorPair(report.collector)) return generations(report);
  if (report.collector == Collector::kG1) return g1Regions(report);
  if (report.collector == Collector::kZ && heap.used && heap.committed && heap.max) {
    return fmt::format(" ZHeap          used {}M, capacity {}M, max capacity {}M\n", *heap.used >> 20,
                       *heap.committed >> 20, *heap.max >> 20);
  }
  if (report.collector == Collector::kShenandoah) {
    return "Shenandoah Heap:\n" + regionsLine("regions  ", heap.max, report.regionSize) +
           sizeLine("region size", report.regionSize) + sizeLine("capacity ", heap.max) +
           sizeLine("used     ", heap.used) + sizeLine("committed", heap.committed);
  }
  return usageLines({heap.committed, heap.used});
}

Json spaceJson(const Space& space) {
  return space.used ? Json::object().set("used", space.used).set("capacity", space.capacity) : Json();
}

}  // namespace

std::string heapText(const HeapReport& report) {
  std::string text = fmt::format("{}\nHeap Configuration:\n{}\nHeap Usage:\n{}\n", preamble(report),
                                 configuration(report), usage(report));
  if (report.internedStrings && report.internedBytes) {
    text += fmt::format("{} interned Strings occupying {} bytes.\n", *report.internedStrings, *report.internedBytes);
  }
  return text;
}

Json heapJson(const HeapReport& report, bool isFromCountersAlone) {
  Json flags = Json::object();
  for (const attach::HeapFlag& flag : attach::kHeapFlags) flags.set(flag.name, report.flag(flag.name));
  return Json::object()
      .set("pid", report.pid)
      .set("vmName", report.vmName)
      .set("vmVersion", report.vmVersion)
      .set("collector", collectorName(report.collector))
      .set("countersOnly", isFromCountersAlone)
      .set("heap", report.heap.json())
      .set("eden", spaceJson(report.eden))
      .set("from", spaceJson(report.from))
      .set("to", spaceJson(report.to))
      .set("old", spaceJson(report.old))
      .set("regionSize", report.regionSize)
      .set("internedStrings", report.internedStrings)
      .set("internedSize", report.internedBytes)
      .set("flags", std::move(flags));
}

}  // namespace siphon::tools
