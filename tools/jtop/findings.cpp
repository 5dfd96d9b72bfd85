#include "tools/jtop/findings.h"

#include <fmt/core.h>

#include <algorithm>

namespace siphon::tools::jtop {
namespace {

using Verdict = std::optional<Finding>;

constexpr std::string_view kGcTimeId = "gc-time";
constexpr std::string_view kGcTimeTitle = "Too much time goes to garbage collection";

/// Compares the lowest floor in each third of them, so that garbage which a few floors include does not count.
Verdict oldRising(const History& history, int pid) {
  constexpr double kStepShare = 0.02;
  constexpr double kFreshSeconds = 30;
  const std::deque<Floor>& floors = history.floors();
  size_t count = floors.size();
  bool isExact = std::all_of(floors.begin(), floors.end(), [](const Floor& floor) { return floor.isExact; });
  if (count < (isExact ? 3 : 9)) return std::nullopt;
  // A program that has filled its caches stops needing collections of old.
  double lastGap = floors[count - 1].uptime - floors[count - 2].uptime;
  double meanGap = (floors.back().uptime - floors.front().uptime) / static_cast<double>(count - 1);
  if (history.latest().uptime - floors.back().uptime > std::max({kFreshSeconds, 3 * lastGap, 3 * meanGap})) {
    return std::nullopt;
  }

  auto lowestOfThird = [&](size_t third) {
    auto lowest = std::min_element(floors.begin() + count * third / 3, floors.begin() + count * (third + 1) / 3,
                                   [](const Floor& a, const Floor& b) { return a.used < b.used; });
    return static_cast<double>(lowest->used);
  };
  double first = lowestOfThird(0), second = lowestOfThird(1), third = lowestOfThird(2);
  auto max = static_cast<double>(history.latest().oldMax);
  if (max == 0 || std::min(second - first, third - second) < kStepShare * max) return std::nullopt;
  return Finding{
      "leak", "Old is still rising after it is collected",
      fmt::format("{} left {}, then {}, then {} of at most {}, within {}.",
                  isExact ? "Full collections" : "Collections of old", sizeText(first), sizeText(second),
                  sizeText(third), sizeText(max), durationText(floors.back().uptime - floors.front().uptime)),
      fmt::format("jheap {} names what holds the memory. If that is a cache still filling, raise -Xmx.", pid)};
}

/// ZGC and Shenandoah hardly pause. When they cannot keep up, one cycle follows another and threads wait for memory.
Verdict endlessCycles(const History& history, int pid, const Reading& first) {
  constexpr double kShare = 0.8;
  const Reading& last = history.latest();
  if (!isConcurrent(last.collector)) return std::nullopt;
  double samples = 0, collecting = 0;
  for (auto reading = history.readings().rbegin(); &*reading != &first; ++reading) {
    samples++;
    if (reading->isCollecting) collecting++;
  }
  if (collecting < kShare * samples) return std::nullopt;
  return Finding{
      kGcTimeId, kGcTimeTitle,
      fmt::format("A concurrent cycle was running for {:.0f}% of the last {}, so threads may be waiting for memory.",
                  100 * collecting / samples, durationText(last.uptime - first.uptime)),
      fmt::format("Raise -Xmx, or see what fills the heap with jheap {}.", pid)};
}

Verdict gcTime(const History& history, int pid) {
  constexpr double kWindowSeconds = 30, kLeastSeconds = 5, kShare = 0.2, kFullShare = 0.8;
  const Reading& first = history.ago(kWindowSeconds);
  const Reading& last = history.latest();
  double share = history.pausedShare(kWindowSeconds).value_or(0);
  if (last.uptime - first.uptime < kLeastSeconds) return std::nullopt;
  if (share < kShare) return endlessCycles(history, pid, first);
  Finding finding{
      kGcTimeId, kGcTimeTitle,
      fmt::format("The program was paused for {:.0f}% of the last {}, with {} young and {} full collections.",
                  share * 100, durationText(last.uptime - first.uptime), last.counts.young - first.counts.young,
                  last.counts.full - first.counts.full),
      "A larger heap (-Xmx) or young generation (-Xmn) makes collections rarer; -Xlog:gc shows each."};
  auto left = static_cast<double>(history.floors().empty() ? 0 : history.floors().back().used);
  if (left > kFullShare * static_cast<double>(last.oldMax)) {
    finding.evidence += fmt::format(" Old keeps {} of {}.", sizeText(left), sizeText(last.oldMax));
    finding.advice = fmt::format("The heap is nearly full: raise -Xmx, or see what fills it with jheap {}.", pid);
  }
  return finding;
}

/// Judges by classes, since HotSpot updates its Metaspace figures only at collections.
Verdict metaspaceGrowingSince(const History& history, int pid, double uptime, int64_t leastClasses) {
  constexpr double kLeastSeconds = 5;
  const Reading& first = history.at(uptime);
  const Reading& last = history.latest();
  double seconds = last.uptime - first.uptime;
  int64_t loaded = last.loadedClasses - first.loadedClasses;
  int64_t unloaded = last.unloadedClasses - first.unloadedClasses;
  if (seconds < kLeastSeconds || loaded < leastClasses || unloaded > loaded / 10) return std::nullopt;
  // Only a collection of old unloads classes. Without one, they may all be garbage.
  const Reading& early = history.at(first.uptime + seconds / 3);
  const Reading& late = history.at(first.uptime + seconds * 2 / 3);
  if (last.counts.full + last.counts.concurrent == early.counts.full + early.counts.concurrent) return std::nullopt;
  int64_t leastInThird = std::min({early.loadedClasses - first.loadedClasses, late.loadedClasses - early.loadedClasses,
                                   last.loadedClasses - late.loadedClasses});
  if (leastInThird < loaded / 10) return std::nullopt;  // A burst, as when a feature is first used.
  return Finding{
      "metaspace", "Metaspace grows and classes are not unloaded",
      fmt::format("{} classes were loaded in {} and {} unloaded, although old was collected. Metaspace holds {}.",
                  loaded, durationText(seconds), unloaded, sizeText(last.metaspace.value_or(Space{}).used)),
      fmt::format("jheap {} shows class loaders that are kept; -XX:MaxMetaspaceSize sets a limit.", pid)};
}

Verdict metaspaceGrowing(const History& history, int pid) {
  // A starting program also loads classes and unloads none, but seldom so many.
  constexpr double kStartingSeconds = 60;
  constexpr int64_t kClassesAtStart = 30'000, kClassesLater = 1'000;
  Verdict verdict = metaspaceGrowingSince(history, pid, 0, kClassesAtStart);
  return verdict ? verdict : metaspaceGrowingSince(history, pid, kStartingSeconds, kClassesLater);
}

Verdict survivorsOverflowing(const History& history, int /*pid*/) {
  constexpr double kWindowSeconds = 60, kShare = 0.15;
  constexpr int kLeastSeen = 5;
  double overflowed = 0, allocated = 0;
  int seen = 0;
  for (const Collections& collections : history.collections()) {
    if (collections.uptime < history.latest().uptime - kWindowSeconds) continue;
    if (collections.counts.full > 0 && !history.latest().promoted) continue;  // It hides how far old grew.
    overflowed += static_cast<double>(collections.overflowed);
    allocated += static_cast<double>(collections.allocated);
    if (collections.overflowed > 0) seen++;
  }
  if (seen < kLeastSeen || overflowed < kShare * allocated) return std::nullopt;
  return Finding{
      "overflow", "Survivors overflow into old",
      fmt::format("{} of {} allocated went to old while the survivor space of {} was full.", sizeText(overflowed),
                  sizeText(allocated), sizeText(history.latest().survivors.value_or(Space{}).capacity)),
      "Give short-lived data room to die young: a larger -Xmn, or a smaller -XX:SurvivorRatio."};
}

Verdict repeatedSystemGc(const History& history, int /*pid*/) {
  constexpr int kLeastCalls = 3;
  int64_t calls = 0;
  for (const Collections& collections : history.collections()) calls += collections.systemGcs;
  if (calls < kLeastCalls) return std::nullopt;
  bool canBeConcurrent = history.latest().collector == Collector::kG1 || history.latest().collector == Collector::kCms;
  return Finding{
      "system-gc", "The program keeps calling System.gc()",
      fmt::format("{}{} calls in {} each forced a collection of the whole heap.",
                  history.latest().systemGcs ? "" : "At least ", calls, durationText(history.watchedSeconds())),
      fmt::format("Remove the call, or run with -XX:+{}.",
                  canBeConcurrent ? "ExplicitGCInvokesConcurrent or -XX:+DisableExplicitGC" : "DisableExplicitGC")};
}

}  // namespace

std::vector<Finding> diagnose(const History& history, int pid) {
  std::vector<Finding> findings;
  if (history.empty()) return findings;
  for (auto rule : {oldRising, gcTime, metaspaceGrowing, survivorsOverflowing, repeatedSystemGc}) {
    if (Verdict verdict = rule(history, pid)) findings.push_back(std::move(*verdict));
  }
  return findings;
}

}  // namespace siphon::tools::jtop
