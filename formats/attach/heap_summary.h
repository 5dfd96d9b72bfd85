// Siphon's own attach command: everything that jmap -heap prints, from one snapshot and with no pause.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace siphon::attach {

constexpr std::string_view kHeapSummaryCommand = "heapsummary";

struct HeapFlag {
  std::string_view name;
  bool isSize;
};

/// The flags under "Heap Configuration", in the order of JDK 8's jmap.
inline constexpr std::array<HeapFlag, 12> kHeapFlags{{
    {"MinHeapFreeRatio", false},
    {"MaxHeapFreeRatio", false},
    {"MaxHeapSize", true},
    {"NewSize", true},
    {"MaxNewSize", true},
    {"OldSize", true},
    {"NewRatio", false},
    {"SurvivorRatio", false},
    {"MetaspaceSize", true},
    {"CompressedClassSpaceSize", true},
    {"MaxMetaspaceSize", true},
    {"G1HeapRegionSize", true},
}};

struct HeapSummary {
  struct Space {
    uint64_t capacity = 0;
    uint64_t used = 0;
    bool operator==(const Space&) const = default;
  };

  std::array<uint64_t, kHeapFlags.size()> flags{};
  Space eden, from, to, old;
  uint64_t internedStrings = 0;
  uint64_t internedBytes = 0;
  bool operator==(const HeapSummary&) const = default;
};

/// Lines of `<name>=<number>`. A reader skips names that it does not know, so a newer VM may add some.
std::string encode(const HeapSummary& summary);
/// Nothing if a figure is missing.
std::optional<HeapSummary> decodeHeapSummary(std::string_view text);

}  // namespace siphon::attach
