// Counters for what Siphon has none of, such as concurrent collections and shared classes, stay 0.
#include "agent/counter_values.h"

#include <string>

#include "vm/base/flags.h"
#include "vm/base/last_compilation.h"
#include "vm/base/statistics.h"
#include "vm/heap/heap_snapshot.h"
#include "vm/runtime/vm_options.h"

namespace siphon::agent {
namespace {

using perfdata::Counter;
using perfdata::Writer;
using enum perfdata::Counter;

constexpr std::pair<Counter, std::string_view> kFixedTexts[] = {
    {kPolicyName, perfdata::kSiphonPolicy},
    {kYoungName, "new"},
    {kEdenName, "eden"},
    {kSurvivor0Name, "s0"},
    {kSurvivor1Name, "s1"},
    {kOldGenerationName, "old"},
    {kOldName, "old"},
    {kYoungGcName, "Siphon young collection pauses"},
    {kFullGcName, "Siphon full collection pauses"},
    {kConcurrentGcName, "Siphon concurrent cycle pauses"},
};

constexpr std::pair<Counter, std::string_view> kProperties[] = {
    {kVmName, "java.vm.name"},
    {kVmVersion, "java.vm.version"},
    {kJavaHome, "java.home"},
    {kClassPath, "java.class.path"},
};

constexpr std::pair<Counter, Statistics::Counter Statistics::*> kStatistics[] = {
    {kLoadedClasses, &Statistics::loadedClasses},           {kLoadedBytes, &Statistics::loadedClassBytes},
    {kUnloadedClasses, &Statistics::unloadedClasses},       {kUnloadedBytes, &Statistics::unloadedClassBytes},
    {kClassLoadingTime, &Statistics::classLoadingNanos},    {kFailedCompilations, &Statistics::declinedCompilations},
    {kInvalidatedCompilations, &Statistics::invalidations}, {kCompilationTime, &Statistics::compileNanos},
};

/// By PromotionRule, and by FullReason.
constexpr Counter kPromoted[] = {kPromotedByAge, kPromotedByDynamicAge, kPromotedByOverflow, kPretenured,
                                 kPromotedByFullGc};
constexpr Counter kFullFor[] = {kFullForOld,      kFullForGuarantee, kFullForFailure, kFullForMetaspace,
                                kFullForSystemGc, kFullForTool,      kFullForIdle};
static_assert(std::size(kPromoted) == static_cast<size_t>(PromotionRule::kCount));
static_assert(std::size(kFullFor) == static_cast<size_t>(FullReason::kCount));

void writeSpace(Writer& writer, const SpaceUsage& space, Counter used, Counter capacity, Counter maxCapacity) {
  writer.set(used, space.used);
  writer.set(capacity, space.capacity);
  writer.set(maxCapacity, space.maxCapacity);
}

uint64_t youngTotal(const HeapSnapshot& heap, uint64_t SpaceUsage::* figure) {
  return heap.eden.*figure + heap.survivors[0].*figure + heap.survivors[1].*figure;
}

void writeHeap(Writer& writer, const HeapSnapshot& heap) {
  writeSpace(writer, heap.eden, kEdenUsed, kEdenCapacity, kEdenMaxCapacity);
  writeSpace(writer, heap.survivors[0], kSurvivor0Used, kSurvivor0Capacity, kSurvivor0MaxCapacity);
  writeSpace(writer, heap.survivors[1], kSurvivor1Used, kSurvivor1Capacity, kSurvivor1MaxCapacity);
  writeSpace(writer, heap.old, kOldUsed, kOldCapacity, kOldMaxCapacity);
  writeSpace(writer, heap.metaspace, kMetaspaceUsed, kMetaspaceCapacity, kMetaspaceMaxCapacity);
  writeSpace(writer, heap.classSpace, kClassSpaceUsed, kClassSpaceCapacity, kClassSpaceMaxCapacity);
  writer.set(kYoungCapacity, youngTotal(heap, &SpaceUsage::capacity));
  writer.set(kYoungMaxCapacity, youngTotal(heap, &SpaceUsage::maxCapacity));
  writer.set(kOldGenerationCapacity, heap.old.capacity);
  writer.set(kOldGenerationMaxCapacity, heap.old.maxCapacity);

  writer.set(kYoungGcCount, heap.youngCollections.count);
  writer.set(kYoungGcTime, heap.youngCollections.nanos);
  writer.set(kFullGcCount, heap.fullCollections.count);
  writer.set(kFullGcTime, heap.fullCollections.nanos);
  writer.set(kGcCause, gcCauseName(heap.currentCause));
  writer.set(kLastGcCause, gcCauseName(heap.lastCause));
  writer.set(kTenuringThreshold, heap.tenuringThreshold);
  writer.set(kDesiredSurvivorSize, heap.desiredSurvivorSize);
  for (size_t i = 0; i < std::size(kPromoted); i++) writer.set(kPromoted[i], heap.promotedBytes[i]);
  for (size_t i = 0; i < std::size(kFullFor); i++) writer.set(kFullFor[i], heap.fullCollectionsBy[i]);
}

}  // namespace

void writeConstants(Writer& writer) {
  const VmOptions& options = vmOptions();
  for (const auto& [counter, text] : kFixedTexts) writer.set(counter, text);
  for (const auto& [counter, property] : kProperties) writer.set(counter, options.property(property));
  std::string arguments;
  for (const std::string& argument : options.inputArguments) arguments += arguments.empty() ? argument : ' ' + argument;
  writer.set(kVmArguments, arguments);
  writer.set(kJavaCommand, options.javaCommand);
  constexpr size_t kCapabilityCount = 64;  // The first is attach.
  writer.set(kCapabilities, (flags.DisableAttachMechanism ? '0' : '1') + std::string(kCapabilityCount - 1, '0'));
  writer.set(kTickFrequency, kNanosPerSecond);
  writer.set(kStartMillis, statistics.startWallMillis);

  const HeapSnapshot heap = takeHeapSnapshot();
  writer.set(kYoungSpaces, 3);
  writer.set(kOldGenerationSpaces, 1);
  writer.set(kYoungMinCapacity, youngTotal(heap, &SpaceUsage::initialCapacity));
  writer.set(kOldGenerationMinCapacity, heap.old.initialCapacity);
  writer.set(kMaxTenuringThreshold, flags.MaxTenuringThreshold);
}

void writeCurrentValues(Writer& writer) {
  writer.set(kTicks, statistics.uptimeNanos());
  writeHeap(writer, takeHeapSnapshot());
  for (const auto& [counter, member] : kStatistics) writer.set(counter, (statistics.*member).load());
  writer.set(kCompilations, statistics.compilations + statistics.osrCompilations);
  const LastCompilation::Record compiled = lastCompiled.get();
  writer.set(kLastCompiledMethod, compiled.method);
  writer.set(kLastCompiledSize, compiled.bytecodeSize);
  writer.set(kLastCompiledType, static_cast<int64_t>(compiled.type));
  const LastCompilation::Record declined = lastDeclined.get();
  writer.set(kLastFailedMethod, declined.method);
  writer.set(kLastFailedType, static_cast<int64_t>(declined.type));
}

}  // namespace siphon::agent
