#include "tools/common/heap_counters.h"

#include <initializer_list>

namespace siphon::tools {
namespace {

/// Of those counters that the VM has.
Bytes sum(const Sample& sample, Bytes (*read)(const Sample&, Counter), std::initializer_list<Counter> counters) {
  Bytes total;
  for (Counter counter : counters) {
    if (Bytes part = read(sample, counter)) total = total.value_or(0) + *part;
  }
  return total;
}

}  // namespace

Collector collectorOf(const Sample& sample) {
  std::string_view policy = sample.text(Counter::kPolicyName).value_or("");
  if (policy == perfdata::kSiphonPolicy) return Collector::kSiphon;
  if (policy == "GarbageFirst") return Collector::kG1;
  if (policy.starts_with("ParScav:")) return Collector::kParallel;
  if (policy.ends_with(":CMS")) return Collector::kCms;
  if (policy.ends_with(":MSC")) return Collector::kSerial;
  if (sample.text(Counter::kFullGcName).value_or("").starts_with("Shenandoah")) return Collector::kShenandoah;
  // JDK 11's ZGC has no collector counters to go by, and Epsilon has no collector.
  std::string_view generation = sample.text(Counter::kOldGenerationName).value_or("");
  return generation == "old" ? Collector::kZ : generation == "Heap" ? Collector::kEpsilon : Collector::kUnknown;
}

std::optional<std::string_view> collectorName(Collector collector) {
  constexpr std::string_view kNames[] = {"", "siphon", "serial", "parallel", "cms", "g1", "z", "shenandoah", "epsilon"};
  static_assert(std::size(kNames) == static_cast<size_t>(Collector::kEpsilon) + 1);
  return collector == Collector::kUnknown ? std::nullopt : std::optional(kNames[static_cast<size_t>(collector)]);
}

Bytes usedBytes(const Sample& sample, Counter counter) {
  std::optional<int64_t> value = sample.number(counter);
  return value >= 0 ? Bytes(*value) : std::nullopt;
}

Bytes capacityBytes(const Sample& sample, Counter counter) {
  constexpr uint64_t kPadding = 1023;  // Regions are whole megabytes.
  Bytes bytes = usedBytes(sample, counter);
  return bytes && collectorOf(sample) == Collector::kG1 ? *bytes & ~kPadding : bytes;
}

HeapTotals HeapTotals::of(const Sample& sample) {
  using enum Counter;
  return {
      .used = sum(sample, usedBytes, {kEdenUsed, kSurvivor0Used, kSurvivor1Used, kOldUsed}),
      .committed = sum(sample, capacityBytes, {kYoungCapacity, kOldGenerationCapacity}),
      // Under the other collectors each generation may grow to the whole heap.
      .max = hasSurvivorPair(collectorOf(sample))
                 ? sum(sample, capacityBytes, {kYoungMaxCapacity, kOldGenerationMaxCapacity})
                 : capacityBytes(sample, kOldGenerationMaxCapacity),
  };
}

Json HeapTotals::json() const { return Json::object().set("used", used).set("committed", committed).set("max", max); }

}  // namespace siphon::tools
