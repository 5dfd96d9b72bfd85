#include "vm/heap/gc_log.h"

#include <sys/resource.h>
#include <unistd.h>

#include <string>

#include "vm/base/clock.h"
#include "vm/base/log.h"
#include "vm/base/machine.h"
#include "vm/base/text.h"
#include "vm/heap/generations.h"

namespace siphon::gc_log {
namespace {

constexpr std::string_view kRuleNames[] = {"age", "dynamic age", "overflow", "pretenured", "full collection"};
constexpr std::string_view kReasonNames[] = {"old full", "guarantee", "promotion failure", "Metaspace", "System.gc()",
                                             "tool",     "idle"};
static_assert(std::size(kRuleNames) == static_cast<size_t>(PromotionRule::kCount));
static_assert(std::size(kReasonNames) == static_cast<size_t>(FullReason::kCount));

constinit rusage usageAtStart{};
/// At the end of the last collection: objects are pretenured between collections.
constinit HeapSnapshot lastLogged;

uint64_t numberOfNext(const HeapSnapshot& heap) { return heap.youngCollections.count + heap.fullCollections.count; }

std::string_view kindOf(bool full) { return full ? "Full" : "Young"; }

std::string exactSize(uint64_t bytes) {
  return bytes % kMB == 0 ? fmt::format("{}M", bytes / kMB) : fmt::format("{}K", bytes / kKB);
}

SpaceUsage youngOf(const HeapSnapshot& heap) {
  return {heap.eden.used + heap.from().used, heap.eden.capacity + heap.from().capacity};
}

SpaceUsage nonClassOf(const HeapSnapshot& heap) {
  return {heap.metaspace.used - heap.classSpace.used, heap.metaspace.capacity - heap.classSpace.capacity};
}

std::string describeChange(const SpaceUsage& before, const SpaceUsage& after) {
  return fmt::format("{}K({}K)->{}K({}K)", before.used / kKB, before.capacity / kKB, after.used / kKB,
                     after.capacity / kKB);
}

std::string describePromotions(const HeapSnapshot& heap, const HeapSnapshot& since) {
  std::string text;
  for (size_t rule = 0; rule < std::size(kRuleNames); rule++) {
    text += fmt::format("{}{} {}K", rule == 0 ? "" : ", ", kRuleNames[rule],
                        (heap.promotedBytes[rule] - since.promotedBytes[rule]) / kKB);
  }
  return text;
}

void logSpaces(uint64_t number, const HeapSnapshot& before, const HeapSnapshot& after) {
  if (isLogging(LogTag::kGcHeap)) {
    log(LogTag::kGcHeap, "GC({}) DefNew: {} Eden: {} From: {}", number, describeChange(youngOf(before), youngOf(after)),
        describeChange(before.eden, after.eden), describeChange(before.from(), after.from()));
    log(LogTag::kGcHeap, "GC({}) Tenured: {}", number, describeChange(before.old, after.old));
  }
  if (isLogging(LogTag::kGcMetaspace)) {
    log(LogTag::kGcMetaspace, "GC({}) Metaspace: {} NonClass: {} Class: {}", number,
        describeChange(before.metaspace, after.metaspace), describeChange(nonClassOf(before), nonClassOf(after)),
        describeChange(before.classSpace, after.classSpace));
  }
}

void logPromotions(uint64_t number, const HeapSnapshot& before, const HeapSnapshot& after) {
  for (size_t reason = 0; reason < std::size(kReasonNames); reason++) {
    if (after.fullCollectionsBy[reason] == before.fullCollectionsBy[reason]) continue;
    log(LogTag::kGcPromotion, "GC({}) Full collection for: {}", number, kReasonNames[reason]);
  }
  log(LogTag::kGcPromotion, "GC({}) Promoted by: {}", number, describePromotions(after, lastLogged));
  lastLogged = after;
}

void logProcessorTime(uint64_t number, int64_t nanos) {
  rusage now{};
  getrusage(RUSAGE_SELF, &now);
  const auto seconds = [](timeval from, timeval to) {
    return static_cast<double>(to.tv_sec - from.tv_sec) + static_cast<double>(to.tv_usec - from.tv_usec) / 1e6;
  };
  log(LogTag::kGcCpu, "GC({}) User={:.2f}s Sys={:.2f}s Real={:.2f}s", number,
      seconds(usageAtStart.ru_utime, now.ru_utime), seconds(usageAtStart.ru_stime, now.ru_stime),
      static_cast<double>(nanos) / kNanosPerSecond);
}

std::string describeAddresses(WordAddress begin, size_t middleBytes, size_t endBytes) {
  return fmt::format("[{:#018x}, {:#018x}, {:#018x})", toBytes(begin), toBytes(begin) + middleBytes,
                     toBytes(begin) + endBytes);
}

std::string generationLine(std::string_view name, const SpaceUsage& usage, WordAddress begin, size_t reserved) {
  return fmt::format(" {:<20} total {}K, used {}K {}\n", name, usage.capacity / kKB, usage.used / kKB,
                     describeAddresses(begin, usage.capacity, reserved));
}

std::string spaceLine(std::string_view name, const SpaceUsage& usage, const Space& space) {
  return fmt::format("  {} space {}K, {:3}% used {}\n", name, usage.capacity / kKB, usage.used * 100 / usage.capacity,
                     describeAddresses(space.begin(), usage.used, usage.capacity));
}

std::string metadataLine(std::string_view name, const SpaceUsage& usage) {
  return fmt::format(" {:<15} used {}K, committed {}K, reserved {}K\n", name, usage.used / kKB, usage.capacity / kKB,
                     usage.maxCapacity / kKB);
}

void logLayout(const HeapSnapshot& heap) {
  const std::string layout = "Heap\n" + describeLayout(heap);
  for (std::string_view rest = layout; !rest.empty();) log(LogTag::kGcHeapExit, "{}", takeUntil(rest, '\n'));
}

}  // namespace

std::string describeLayout(const HeapSnapshot& heap) {
  const WordAddress youngBegin = generations.youngBegin();
  return generationLine("def new generation", youngOf(heap), youngBegin,
                        toBytes(generations.survivors[1].limit() - youngBegin)) +
         spaceLine("eden", heap.eden, generations.eden) +
         spaceLine("from", heap.from(), generations.survivors[heap.fromIndex]) +
         spaceLine("to  ", heap.to(), generations.survivors[1 - heap.fromIndex]) +
         generationLine("tenured generation", heap.old, generations.old.begin(), heap.old.maxCapacity) +
         spaceLine(" the", heap.old, generations.old) + describeMetadata(heap);
}

std::string describeMetadata(const HeapSnapshot& heap) {
  return metadataLine("Metaspace", heap.metaspace) + metadataLine(" class space", heap.classSpace);
}

void heapCreated() {
  // Log analysers choose their parser by this line.
  log(LogTag::kGc, "Using Serial");
  if (!isLogging(LogTag::kGcInit)) return;
  log(LogTag::kGcInit, "CPUs: {} total, {} available", sysconf(_SC_NPROCESSORS_CONF), activeProcessorCount());
  log(LogTag::kGcInit, "Memory: {}M", physicalMemory() / kMB);
  log(LogTag::kGcInit, "Heap Min Capacity: {}", exactSize(flags.NewSize + flags.OldSize));
  log(LogTag::kGcInit, "Heap Initial Capacity: {}", exactSize(flags.NewSize + flags.OldSize));
  log(LogTag::kGcInit, "Heap Max Capacity: {}", exactSize(flags.MaxHeapSize));
}

void collectionStarted(const HeapSnapshot& heap, GcCause cause, bool full) {
  log(LogTag::kGcStart, "GC({}) Pause {} ({})", numberOfNext(heap), kindOf(full), gcCauseName(cause));
  if (isLogging(LogTag::kGcCpu)) getrusage(RUSAGE_SELF, &usageAtStart);
}

void agesCounted(const AgeTable& ages, const HeapSnapshot& heap) {
  const uint64_t number = numberOfNext(heap);
  log(LogTag::kGcAge, "GC({}) Desired survivor size {} bytes, new threshold {} (max threshold {})", number,
      heap.desiredSurvivorSize, heap.tenuringThreshold, flags.MaxTenuringThreshold);
  log(LogTag::kGcAgeTable, "GC({}) Age table with threshold {} (max threshold {})", number, heap.tenuringThreshold,
      flags.MaxTenuringThreshold);
  size_t total = 0;
  for (size_t age = 1; age < ages.size(); age++) {
    total += ages[age];
    if (ages[age] == 0) continue;
    log(LogTag::kGcAgeTable, "GC({}) - age {:3}: {:10} bytes, {:10} total", number, age, ages[age], total);
  }
}

void threadsUsed(int count, bool full) {
  if (!isLogging(LogTag::kGcTask)) return;
  log(LogTag::kGcTask, "GC({}) Using {} workers of {} for {}", numberOfNext(takeHeapSnapshot()), count,
      flags.ParallelGCThreads, full ? "full compaction" : "evacuation");
}

void collectionEnded(const CollectionRecord& record, bool full) {
  const auto& [before, after] = record;
  const uint64_t number = numberOfNext(before);
  const CollectorTotals& totals = full ? after.fullCollections : after.youngCollections;
  const int64_t nanos = totals.lastEndNanos - totals.lastStartNanos;
  logSpaces(number, before, after);
  if (isLogging(LogTag::kGcPromotion)) logPromotions(number, before, after);
  log(LogTag::kGc, "GC({}) Pause {} ({}) {}M->{}M({}M) {:.3f}ms", number, kindOf(full), gcCauseName(after.lastCause),
      before.used() / kMB, after.used() / kMB, after.capacity() / kMB, static_cast<double>(nanos) / kNanosPerMilli);
  if (isLogging(LogTag::kGcCpu)) logProcessorTime(number, nanos);
}

void vmExiting() {
  if (!isLogging(LogTag::kGcPromotion) && !isLogging(LogTag::kGcHeapExit)) return;
  const HeapSnapshot heap = takeHeapSnapshot();
  std::string reasons;
  for (size_t reason = 0; reason < std::size(kReasonNames); reason++) {
    reasons += fmt::format("{}{} {}", reason == 0 ? "" : ", ", kReasonNames[reason], heap.fullCollectionsBy[reason]);
  }
  log(LogTag::kGcPromotion, "Total promoted by: {}", describePromotions(heap, {}));
  log(LogTag::kGcPromotion, "Total full collections for: {}", reasons);
  logLayout(heap);
}

}  // namespace siphon::gc_log
