// What the heap counters mean under each collector.
#pragma once

#include <cstdint>
#include <optional>

#include "tools/common/counter_source.h"
#include "tools/common/json.h"

namespace siphon::tools {

enum class Collector { kUnknown, kSiphon, kSerial, kParallel, kCms, kG1, kZ, kShenandoah, kEpsilon };

Collector collectorOf(const Sample& sample);
/// As JSON spells it. Nothing for an unknown one.
std::optional<std::string_view> collectorName(Collector collector);

/// Whether it has eden, two survivor spaces and an old generation, each in one piece.
constexpr bool hasSurvivorPair(Collector collector) {
  return collector == Collector::kSiphon || collector == Collector::kSerial || collector == Collector::kParallel ||
         collector == Collector::kCms;
}

using Bytes = std::optional<uint64_t>;

Bytes usedBytes(const Sample& sample, Counter counter);
/// Without the few bytes that G1 adds to each capacity in JDK 8 to 17.
Bytes capacityBytes(const Sample& sample, Counter counter);

/// The whole heap. `committed` and `max` count both survivor spaces, so `max` is -Xmx.
struct HeapTotals {
  Bytes used, committed, max;

  static HeapTotals of(const Sample& sample);
  Json json() const;
};

}  // namespace siphon::tools
