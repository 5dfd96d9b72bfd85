// What a VM's counters have said over time, in terms that mean the same under every collector.
#pragma once

#include <array>
#include <deque>
#include <string>

#include "tools/common/heap_counters.h"

namespace siphon::tools::jtop {

struct PromotionRule {
  Counter counter;
  std::string_view key, words;
};

inline constexpr PromotionRule kPromotionRules[] = {
    {Counter::kPromotedByAge, "age", "age"},
    {Counter::kPromotedByDynamicAge, "dynamicAge", "dynamic age"},
    {Counter::kPromotedByOverflow, "overflow", "overflow"},
    {Counter::kPretenured, "pretenured", "pretenured"},
    {Counter::kPromotedByFullGc, "fullGc", "full GC"},
};
constexpr size_t kOverflowRule = 2;
static_assert(kPromotionRules[kOverflowRule].counter == Counter::kPromotedByOverflow);

/// Whether all its ordinary collections run beside the program.
constexpr bool isConcurrent(Collector collector) {
  return collector == Collector::kZ || collector == Collector::kShenandoah;
}

struct Space {
  uint64_t used = 0;
  uint64_t capacity = 0;
};

struct GcCounts {
  int64_t young = 0;
  int64_t full = 0;
  int64_t concurrent = 0;  ///< The pauses or phases of concurrent cycles: several for each.

  int64_t total() const { return young + full + concurrent; }
};

/// The counters at one moment. A space that the collector lacks is empty.
struct Reading {
  static Reading of(const Sample& sample, double uptime);

  double uptime = 0;
  Collector collector = Collector::kUnknown;
  HeapTotals heap;
  std::optional<Space> eden, survivors, old, metaspace;
  uint64_t oldMax = 0;
  GcCounts counts;
  double pausedSeconds = 0;
  bool isCollecting = false;  ///< Then the counts may include a collection that the spaces do not show yet.
  int64_t loadedClasses = 0;
  int64_t unloadedClasses = 0;
  std::optional<std::array<uint64_t, std::size(kPromotionRules)>> promoted;  ///< Siphon only.
  std::optional<int64_t> systemGcs;                                          ///< Siphon only.
  uint64_t allocated = 0;  ///< Since the first reading; History estimates it.
};

struct Pool {
  std::optional<Space> Reading::* space;
  std::string_view key, title;
};

inline constexpr Pool kPools[] = {{&Reading::eden, "eden", "Eden"},
                                  {&Reading::survivors, "survivors", "Survivors"},
                                  {&Reading::old, "old", "Old"},
                                  {&Reading::metaspace, "metaspace", "Metaspace"}};

/// The collections between two readings.
struct Collections {
  double uptime = 0;
  GcCounts counts;
  std::string cause;  ///< Of the last.
  double pausedSeconds = 0;
  uint64_t heapBefore = 0, heapAfter = 0;
  uint64_t allocated = 0;   ///< Since the collections before.
  uint64_t overflowed = 0;  ///< What went to old while the survivor space was full.
  int64_t systemGcs = 0;
};

/// The least that old held from one collection of it to the next.
struct Floor {
  double uptime = 0;
  uint64_t used = 0;
  bool isExact = false;  ///< Read straight after a full collection, so it holds no garbage.
};

class History {
 public:
  static constexpr double kKeptSeconds = 600;
  static constexpr size_t kKeptFloors = 90;  ///< However old: hours may pass between full collections.

  void add(Reading reading, std::string_view lastCause);

  bool empty() const { return readings_.empty(); }
  const Reading& latest() const { return readings_.back(); }
  /// The first reading at or after this uptime, or else the latest.
  const Reading& at(double uptime) const;
  const Reading& ago(double seconds) const { return at(latest().uptime - seconds); }
  double watchedSeconds() const { return latest().uptime - readings_.front().uptime; }

  const std::deque<Reading>& readings() const { return readings_; }
  const std::deque<Collections>& collections() const { return collections_; }
  const std::deque<Floor>& floors() const { return floors_; }

  /// Over the last `seconds`, or as much of them as was watched.
  std::optional<double> pausedShare(double seconds) const;
  std::optional<double> allocationRate(double seconds) const;

 private:
  void addCollections(const Reading& before, const Reading& after, const GcCounts& counts, std::string_view cause);

  std::deque<Reading> readings_;
  std::deque<Collections> collections_;
  std::deque<Floor> floors_;
  std::optional<Reading> settled_;  ///< The latest reading from between collections.
  uint64_t allocatedAtCollection_ = 0;
};

/// Such as 512K, 12.3M or 1.5G.
std::string sizeText(double bytes);
/// Such as 45s, 12m05s or 3h20m.
std::string durationText(double seconds);

}  // namespace siphon::tools::jtop
