#include "tools/jtop/history.h"

#include <fmt/core.h>

#include <algorithm>

#include "tools/common/text.h"

namespace siphon::tools::jtop {
namespace {

using enum Counter;

uint64_t rise(uint64_t from, uint64_t to) { return to > from ? to - from : 0; }

/// A damaged file may hold anything; this keeps sums and differences of its counts in range.
int64_t countOf(const Sample& sample, Counter counter) {
  return std::clamp<int64_t>(sample.number(counter).value_or(0), 0, int64_t{1} << 60);
}

std::optional<Space> spaceOf(const Sample& sample, Counter used, Counter capacity) {
  Bytes bytes = usedBytes(sample, used);
  return bytes ? std::optional(Space{*bytes, capacityBytes(sample, capacity).value_or(0)}) : std::nullopt;
}

/// The survivor space that holds objects.
std::optional<Space> survivorsOf(const Sample& sample, Collector collector) {
  std::optional<Space> first = spaceOf(sample, kSurvivor0Used, kSurvivor0Capacity);
  std::optional<Space> second = spaceOf(sample, kSurvivor1Used, kSurvivor1Capacity);
  if (!first || !second) return std::nullopt;
  if (collector != Collector::kG1) return first->used > second->used ? first : second;
  // G1's capacity is only the regions in use. Its limit follows from the share of it that G1 aims for.
  std::string_view flag = after(sample.text(kVmArguments).value_or(""), "-XX:TargetSurvivorRatio=");
  uint64_t percent = std::max(parseInteger<uint64_t>(splitOnce(flag, ' ').first).value_or(50), uint64_t{1});
  uint64_t limit = usedBytes(sample, kDesiredSurvivorSize).value_or(0) * 100 / percent;
  return Space{second->used, std::max(second->capacity, limit)};
}

double pausedTicks(const Sample& sample, Collector collector) {
  if (collector != Collector::kShenandoah) {
    return static_cast<double>(countOf(sample, kYoungGcTime) + countOf(sample, kFullGcTime) +
                               countOf(sample, kConcurrentGcTime));
  }
  // Shenandoah's collector time includes its concurrent phases, so only the time at safepoints tells.
  for (const Sample::Entry& entry : sample.entries()) {
    if (entry.name == "sun.rt.safepointTime") return static_cast<double>(entry.number);
  }
  return 0;
}

/// The counters give no total. A young collection is taken to have found eden full, unless it was asked for.
uint64_t allocatedBetween(const Reading& before, const Reading& after, const GcCounts& counts, std::string_view cause) {
  Space edenBefore = before.eden.value_or(Space{});
  Space edenAfter = after.eden.value_or(Space{});
  if (counts.young + counts.full == 0) {
    return rise(edenBefore.used, edenAfter.used) +
           rise(before.old.value_or(Space{}).used, after.old.value_or(Space{}).used);
  }
  int64_t fills = counts.young > 0 ? counts.young : counts.full;
  if (cause == "System.gc()") fills = std::max<int64_t>(counts.young - counts.full, 0);
  if (fills <= 0) return edenAfter.used;
  return rise(edenBefore.used, edenBefore.capacity) + (fills - 1) * edenBefore.capacity + edenAfter.used;
}

uint64_t overflowBetween(const Reading& before, const Reading& after, const GcCounts& counts) {
  if (before.promoted && after.promoted) {
    return rise((*before.promoted)[kOverflowRule], (*after.promoted)[kOverflowRule]);
  }
  if (counts.young == 0 || !after.survivors || !before.old || !after.old) return 0;
  bool isFull = after.survivors->used > 0 && after.survivors->used >= after.survivors->capacity / 10 * 9;
  return isFull ? rise(before.old->used, after.old->used) : 0;
}

}  // namespace

Reading Reading::of(const Sample& sample, double uptime) {
  Reading reading;
  reading.uptime = uptime;
  reading.collector = collectorOf(sample);
  reading.heap = HeapTotals::of(sample);
  reading.eden = spaceOf(sample, kEdenUsed, kEdenCapacity);
  reading.survivors = survivorsOf(sample, reading.collector);
  reading.old = spaceOf(sample, kOldUsed, kOldCapacity);
  reading.metaspace = spaceOf(sample, kMetaspaceUsed, kMetaspaceCapacity);
  reading.oldMax = capacityBytes(sample, kOldGenerationMaxCapacity).value_or(0);
  reading.counts = {countOf(sample, kYoungGcCount), countOf(sample, kFullGcCount), countOf(sample, kConcurrentGcCount)};
  // Shenandoah counts every phase of an ordinary cycle as "full", and so does CMS before it has a third collector.
  if (reading.collector == Collector::kShenandoah ||
      (reading.collector == Collector::kCms && !sample.number(kConcurrentGcCount))) {
    reading.counts.concurrent += std::exchange(reading.counts.full, 0);
  }
  // The capacity of ZGC's old generation is whatever it uses.
  if (reading.collector == Collector::kZ && reading.eden && reading.old) reading.old->capacity = reading.oldMax;
  reading.pausedSeconds = pausedTicks(sample, reading.collector) /
                          static_cast<double>(std::max<int64_t>(countOf(sample, kTickFrequency), 1));
  std::string_view cause = sample.text(kGcCause).value_or("");
  reading.isCollecting = !cause.empty() && cause != "No GC";
  reading.loadedClasses = countOf(sample, kLoadedClasses) + countOf(sample, kSharedLoadedClasses);
  reading.unloadedClasses = countOf(sample, kUnloadedClasses) + countOf(sample, kSharedUnloadedClasses);
  if (reading.collector == Collector::kSiphon) {
    auto& promoted = reading.promoted.emplace(decltype(reading.promoted)::value_type{});
    for (size_t i = 0; i < promoted.size(); i++) promoted[i] = countOf(sample, kPromotionRules[i].counter);
    reading.systemGcs = countOf(sample, kFullForSystemGc);
  }
  return reading;
}

void History::add(Reading reading, std::string_view lastCause) {
  reading.allocated = settled_ ? settled_->allocated : 0;
  if (!reading.isCollecting) {
    if (settled_) {
      const GcCounts& last = settled_->counts;
      GcCounts counts{reading.counts.young - last.young, reading.counts.full - last.full,
                      reading.counts.concurrent - last.concurrent};
      reading.allocated += allocatedBetween(*settled_, reading, counts, lastCause);
      if (counts.total() > 0) addCollections(*settled_, reading, counts, lastCause);
    }
    if (!floors_.empty() && reading.old) floors_.back().used = std::min(floors_.back().used, reading.old->used);
    settled_ = reading;
  }
  readings_.push_back(reading);

  double oldest = reading.uptime - kKeptSeconds;
  while (readings_.front().uptime < oldest) readings_.pop_front();
  while (!collections_.empty() && collections_.front().uptime < oldest) collections_.pop_front();
  if (floors_.size() > kKeptFloors) floors_.pop_front();
}

void History::addCollections(const Reading& before, const Reading& after, const GcCounts& counts,
                             std::string_view cause) {
  // HotSpot names only the last cause, so calls that another collection follows at once go unseen.
  int64_t systemGcs = cause == "System.gc()" ? 1 : 0;
  if (before.systemGcs && after.systemGcs) systemGcs = *after.systemGcs - *before.systemGcs;
  collections_.push_back({.uptime = after.uptime,
                          .counts = counts,
                          .cause = std::string(cause),
                          .pausedSeconds = after.pausedSeconds - before.pausedSeconds,
                          .heapBefore = before.heap.used.value_or(0),
                          .heapAfter = after.heap.used.value_or(0),
                          .allocated = after.allocated - std::exchange(allocatedAtCollection_, after.allocated),
                          .overflowed = overflowBetween(before, after, counts),
                          .systemGcs = systemGcs});
  // ZGC and Shenandoah begin with cycles on a nearly empty heap, which leave less garbage behind than later ones.
  constexpr double kWarmUpSeconds = 20;
  if (isConcurrent(after.collector) && after.uptime < kWarmUpSeconds) return;
  // With one generation, ZGC last publishes its use before it relocates, so the figure never shows what is left.
  if (after.collector == Collector::kZ && !after.eden) return;
  if (after.old && counts.full + counts.concurrent > 0) {
    floors_.push_back({after.uptime, after.old->used, counts.full > 0 && counts.young <= 1});
  }
}

const Reading& History::at(double uptime) const {
  return *std::partition_point(readings_.begin(), readings_.end() - 1,
                               [&](const Reading& reading) { return reading.uptime < uptime; });
}

std::optional<double> History::pausedShare(double seconds) const {
  const Reading& first = ago(seconds);
  double elapsed = latest().uptime - first.uptime;
  if (elapsed <= 0) return std::nullopt;
  // A pause counts when it ends, so one that began earlier can pass the whole.
  return std::clamp((latest().pausedSeconds - first.pausedSeconds) / elapsed, 0.0, 1.0);
}

std::optional<double> History::allocationRate(double seconds) const {
  const Reading& first = ago(seconds);
  double elapsed = latest().uptime - first.uptime;
  if (elapsed <= 0 || latest().collector == Collector::kZ) return std::nullopt;  // ZGC's figures move only at pauses.
  return static_cast<double>(latest().allocated - first.allocated) / elapsed;
}

std::string sizeText(double bytes) {
  constexpr std::string_view kUnits = "KMGTPE";
  size_t unit = 0;
  for (bytes /= 1024; bytes >= 999.5 && unit + 1 < kUnits.size(); unit++) bytes /= 1024;
  return fmt::format("{:.{}f}{}", bytes, unit > 0 && bytes < 99.95 ? 1 : 0, kUnits[unit]);
}

std::string durationText(double seconds) {
  auto whole = static_cast<int64_t>(seconds);
  if (whole < 60) return fmt::format("{}s", whole);
  return whole < 3600 ? fmt::format("{}m{:02}s", whole / 60, whole % 60)
                      : fmt::format("{}h{:02}m", whole / 3600, whole / 60 % 60);
}

}  // namespace siphon::tools::jtop
