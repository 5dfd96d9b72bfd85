#include "tools/jmap/heap_report.h"

#include <cctype>

#include "tools/common/text.h"

namespace siphon::tools {
namespace {

constexpr std::pair<std::string_view, Collector> kCollectorFlags[] = {
    {"UseSerialGC", Collector::kSerial},
    {"UseParNewGC", Collector::kSerial},
    {"UseParallelGC", Collector::kParallel},
    {"UseConcMarkSweepGC", Collector::kCms},  // After UseParNewGC, which it implies.
    {"UseG1GC", Collector::kG1},
    {"UseZGC", Collector::kZ},
    {"UseShenandoahGC", Collector::kShenandoah},
    {"UseEpsilonGC", Collector::kEpsilon},
};

/// A number with an optional K, M, G or T, at the start of the text. JDK 25 has a space before one of its units.
Bytes leadingSize(std::string_view text) {
  constexpr std::string_view kUnits = "KMGT";
  uint64_t number = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc()) return std::nullopt;
  std::string_view rest = trim({end, text.end()});
  size_t unit = rest.empty() ? kUnits.npos : kUnits.find(static_cast<char>(std::toupper(rest.front())));
  return unit == kUnits.npos ? number : number << 10 * (unit + 1);
}

Bytes sizeAfter(std::string_view text, std::string_view label) { return leadingSize(after(text, label)); }

/// In `128M max, 65536K committed`.
Bytes sizeBefore(std::string_view text, std::string_view label) {
  return contains(text, label) ? leadingSize(lastPart(text.substr(0, text.find(label)), ' ')) : std::nullopt;
}

void update(Bytes& figure, Bytes newer) {
  if (newer) figure = newer;
}

/// From `space 2176K, 99% used [bottom, top, end)`. Serial's old space has one more address before the end.
void updateFromAddresses(HeapReport::Space& space, std::string_view line) {
  std::vector<uint64_t> addresses;
  for (std::string_view word : words(after(line, "["), " ,)")) {
    if (auto address = parseInteger<uint64_t>(after(word, "0x"), 16)) addresses.push_back(*address);
  }
  if (addresses.size() >= 3) space = {addresses.back() - addresses[0], addresses[1] - addresses[0]};
}

}  // namespace

void HeapReport::addCounters(const Sample& sample) {
  using enum Counter;
  auto space = [&](Counter capacity, Counter used) {
    return Space{capacityBytes(sample, capacity), usedBytes(sample, used)};
  };
  vmName = sample.text(kVmName);
  vmVersion = sample.text(kVmVersion);
  collector = collectorOf(sample);
  heap = HeapTotals::of(sample);
  if (heap.max) flags["MaxHeapSize"] = *heap.max;
  if (!hasSurvivorPair(collector) && collector != Collector::kG1) return;
  eden = space(kEdenCapacity, kEdenUsed);
  from = space(kSurvivor0Capacity, kSurvivor0Used);
  to = space(kSurvivor1Capacity, kSurvivor1Used);
  old = space(kOldCapacity, kOldUsed);
  if (to.used > from.used || collector == Collector::kG1) std::swap(from, to);
  if (collector == Collector::kG1) to = {};
}

void HeapReport::addLaunchLine(const LaunchLine& line) {
  for (const attach::HeapFlag& known : attach::kHeapFlags) {
    std::optional<std::string_view> stated = line.argumentAfter(fmt::format("-XX:{}=", known.name));
    if (!stated && (known.name == "NewSize" || known.name == "MaxNewSize")) stated = line.argumentAfter("-Xmn");
    if (Bytes value = leadingSize(stated.value_or(""))) flags.emplace(known.name, *value);
  }
  if (collector == Collector::kG1) regionSize = flag("G1HeapRegionSize");
}

void HeapReport::addVersion(std::string_view reply) {
  constexpr std::string_view kLabel = " version ";
  std::string_view line = splitOnce(reply, '\n').first;
  vmName = line.substr(0, line.find(kLabel));
  vmVersion = after(line, kLabel);
}

void HeapReport::addFlags(std::string_view reply) {
  for (std::string_view line : lines(reply)) {
    auto [declaration, rest] = splitOnce(line, '=');  // <type> <name> = <value> {origin}; JDK 8 also writes :=
    if (declaration.ends_with(':')) declaration.remove_suffix(1);
    std::string_view text = splitOnce(trim(rest), ' ').first;
    std::optional<uint64_t> value = text == "true" ? 1 : text == "false" ? 0 : parseInteger<uint64_t>(text);
    if (value) flags[std::string(lastPart(trim(declaration), ' '))] = *value;
  }
  for (auto [name, chosen] : kCollectorFlags) {
    if (flag(name) == 1U) collector = chosen;
  }
  update(heap.max, flag("MaxHeapSize"));
  if (collector == Collector::kG1) update(regionSize, flag("G1HeapRegionSize"));
}

void HeapReport::addHeapInfo(std::string_view reply) {
  if (hasSurvivorPair(collector)) {
    addContiguousSpaces(reply);
  } else if (collector == Collector::kG1) {
    addG1Regions(reply);
  } else if (collector == Collector::kZ) {
    update(heap.used, sizeAfter(reply, " used "));
    update(heap.committed, sizeAfter(reply, ", capacity "));
  } else if (collector == Collector::kShenandoah) {
    update(heap.used, sizeBefore(reply, " used"));
    update(heap.committed, sizeBefore(reply, " committed"));
    update(regionSize, sizeAfter(reply, " x "));
  } else if (collector == Collector::kEpsilon) {
    Space whole{heap.committed, heap.used};
    updateFromAddresses(whole, splitOnce(after(reply, "% used"), '\n').first);
    heap.committed = whole.capacity;
    heap.used = whole.used;
  }
}

void HeapReport::addContiguousSpaces(std::string_view reply) {
  for (std::string_view line : lines(reply)) {
    std::string_view name = splitOnce(trim(line), ' ').first;
    if (name == "eden") updateFromAddresses(eden, line);
    if (name == "from") updateFromAddresses(from, line);
    if (name == "to") updateFromAddresses(to, line);
    if (name == "the" || name == "object") updateFromAddresses(old, line);
    if (name == "concurrent") {  // CMS states only kilobytes. Counters that agree are more exact.
      Space stated{sizeAfter(line, " total "), sizeAfter(line, " used ")};
      if (!old.used || old.capacity != stated.capacity || *old.used / 1024 * 1024 != stated.used) old = stated;
    }
  }
  totalTheSpaces();
}

void HeapReport::addG1Regions(std::string_view reply) {
  if (heap.used) return;  // The counters are exact, and know the capacities too.
  std::string_view total = splitOnce(reply, '\n').first;
  heap.used = sizeAfter(total, " used ");
  heap.committed = sizeAfter(total, contains(total, " committed ") ? " committed " : " total ");
  Bytes young = sizeAfter(reply, " young (");
  from.used = sizeAfter(reply, " survivors (");
  if (heap.used && young && from.used) {
    eden.used = *young - std::min(*from.used, *young);
    old.used = *heap.used - std::min(*young, *heap.used);
  }
}

void HeapReport::addSummary(const attach::HeapSummary& summary) {
  auto space = [](attach::HeapSummary::Space given) { return Space{given.capacity, given.used}; };
  collector = Collector::kSiphon;
  for (size_t i = 0; i < attach::kHeapFlags.size(); i++)
    flags[std::string(attach::kHeapFlags[i].name)] = summary.flags[i];
  flags["UseTLAB"] = 1;
  eden = space(summary.eden);
  from = space(summary.from);
  to = space(summary.to);
  old = space(summary.old);
  internedStrings = summary.internedStrings;
  internedBytes = summary.internedBytes;
  heap.max = flag("MaxHeapSize");
  totalTheSpaces();
}

void HeapReport::totalTheSpaces() {
  uint64_t used = 0;
  uint64_t committed = 0;
  for (const Space& space : {eden, from, to, old}) {
    if (!space.used || !space.capacity) return;
    used += *space.used;
    committed += *space.capacity;
  }
  heap.used = used;
  heap.committed = committed;
}

std::optional<uint64_t> HeapReport::flag(std::string_view name) const {
  auto found = flags.find(name);
  return found == flags.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace siphon::tools
