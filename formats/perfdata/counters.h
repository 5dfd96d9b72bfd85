// The one table of counters: those that Siphon publishes, which are also all that the tools ask for by name.
#pragma once

#include <cstddef>
#include <string_view>

#include "formats/perfdata/layout.h"

#define SIPHON_POOL_COUNTERS(X, Id, prefix)              \
  X(Id##Capacity, prefix ".capacity", kBytes, kVariable) \
  X(Id##MaxCapacity, prefix ".maxCapacity", kBytes, kVariable)
#define SIPHON_SPACE_COUNTERS(X, Id, prefix)     \
  SIPHON_POOL_COUNTERS(X, Id, prefix)            \
  X(Id##Used, prefix ".used", kBytes, kVariable) \
  X(Id##Name, prefix ".name", kString, kConstant)
#define SIPHON_GENERATION_COUNTERS(X, Id, prefix)              \
  SIPHON_POOL_COUNTERS(X, Id, prefix)                          \
  X(Id##MinCapacity, prefix ".minCapacity", kBytes, kConstant) \
  X(Id##Name, prefix ".name", kString, kConstant)              \
  X(Id##Spaces, prefix ".spaces", kNone, kConstant)
#define SIPHON_METADATA_COUNTERS(X, Id, prefix)  \
  SIPHON_POOL_COUNTERS(X, Id, prefix)            \
  X(Id##Used, prefix ".used", kBytes, kVariable) \
  X(Id##MinCapacity, prefix ".minCapacity", kBytes, kConstant)
#define SIPHON_COLLECTOR_COUNTERS(X, Id, prefix)           \
  X(Id##Count, prefix ".invocations", kEvents, kMonotonic) \
  X(Id##Time, prefix ".time", kTicks, kMonotonic)          \
  X(Id##Name, prefix ".name", kString, kConstant)

// clang-format off
//  id                      name                                   units     variability
#define SIPHON_COUNTERS(X) \
  X(TickFrequency,          "sun.os.hrt.frequency",                kHertz,   kConstant) \
  X(Ticks,                  "sun.os.hrt.ticks",                    kTicks,   kMonotonic) \
  X(StartMillis,            "sun.rt.createVmBeginTime",            kNone,    kVariable) \
  X(JavaCommand,            "sun.rt.javaCommand",                  kString,  kConstant) \
  X(Capabilities,           "sun.rt.jvmCapabilities",              kString,  kConstant) \
  X(VmArguments,            "java.rt.vmArgs",                      kString,  kConstant) \
  X(VmFlags,                "java.rt.vmFlags",                     kString,  kConstant) \
  X(VmName,                 "java.property.java.vm.name",          kString,  kConstant) \
  X(VmVersion,              "java.property.java.vm.version",       kString,  kConstant) \
  X(JavaHome,               "java.property.java.home",             kString,  kConstant) \
  X(ClassPath,              "java.property.java.class.path",       kString,  kConstant) \
  SIPHON_GENERATION_COUNTERS(X, Young,         "sun.gc.generation.0") \
  SIPHON_SPACE_COUNTERS(     X, Eden,          "sun.gc.generation.0.space.0") \
  SIPHON_SPACE_COUNTERS(     X, Survivor0,     "sun.gc.generation.0.space.1") \
  SIPHON_SPACE_COUNTERS(     X, Survivor1,     "sun.gc.generation.0.space.2") \
  SIPHON_GENERATION_COUNTERS(X, OldGeneration, "sun.gc.generation.1") \
  SIPHON_SPACE_COUNTERS(     X, Old,           "sun.gc.generation.1.space.0") \
  SIPHON_METADATA_COUNTERS(  X, Metaspace,     "sun.gc.metaspace") \
  SIPHON_METADATA_COUNTERS(  X, ClassSpace,    "sun.gc.compressedclassspace") \
  SIPHON_COLLECTOR_COUNTERS( X, YoungGc,       "sun.gc.collector.0") \
  SIPHON_COLLECTOR_COUNTERS( X, FullGc,        "sun.gc.collector.1") \
  SIPHON_COLLECTOR_COUNTERS( X, ConcurrentGc,  "sun.gc.collector.2") \
  X(GcCause,                "sun.gc.cause",                        kString,  kVariable) \
  X(LastGcCause,            "sun.gc.lastCause",                    kString,  kVariable) \
  X(PolicyName,             "sun.gc.policy.name",                  kString,  kConstant) \
  X(TenuringThreshold,      "sun.gc.policy.tenuringThreshold",     kNone,    kVariable) \
  X(MaxTenuringThreshold,   "sun.gc.policy.maxTenuringThreshold",  kNone,    kConstant) \
  X(DesiredSurvivorSize,    "sun.gc.policy.desiredSurvivorSize",   kBytes,   kVariable) \
  X(PromotedByAge,          "siphon.gc.promoted.age",              kBytes,   kMonotonic) \
  X(PromotedByDynamicAge,   "siphon.gc.promoted.dynamicAge",       kBytes,   kMonotonic) \
  X(PromotedByOverflow,     "siphon.gc.promoted.overflow",         kBytes,   kMonotonic) \
  X(Pretenured,             "siphon.gc.promoted.pretenured",       kBytes,   kMonotonic) \
  X(PromotedByFullGc,       "siphon.gc.promoted.fullCollection",   kBytes,   kMonotonic) \
  X(FullForOld,             "siphon.gc.full.oldFull",              kEvents,  kMonotonic) \
  X(FullForGuarantee,       "siphon.gc.full.guarantee",            kEvents,  kMonotonic) \
  X(FullForFailure,         "siphon.gc.full.promotionFailure",     kEvents,  kMonotonic) \
  X(FullForMetaspace,       "siphon.gc.full.metaspace",            kEvents,  kMonotonic) \
  X(FullForSystemGc,        "siphon.gc.full.systemGc",             kEvents,  kMonotonic) \
  X(FullForTool,            "siphon.gc.full.tool",                 kEvents,  kMonotonic) \
  X(FullForIdle,            "siphon.gc.full.idle",                 kEvents,  kMonotonic) \
  X(LoadedClasses,          "java.cls.loadedClasses",              kEvents,  kMonotonic) \
  X(UnloadedClasses,        "java.cls.unloadedClasses",            kEvents,  kMonotonic) \
  X(SharedLoadedClasses,    "java.cls.sharedLoadedClasses",        kEvents,  kMonotonic) \
  X(SharedUnloadedClasses,  "java.cls.sharedUnloadedClasses",      kEvents,  kMonotonic) \
  X(LoadedBytes,            "sun.cls.loadedBytes",                 kBytes,   kMonotonic) \
  X(UnloadedBytes,          "sun.cls.unloadedBytes",               kBytes,   kMonotonic) \
  X(SharedLoadedBytes,      "sun.cls.sharedLoadedBytes",           kBytes,   kMonotonic) \
  X(SharedUnloadedBytes,    "sun.cls.sharedUnloadedBytes",         kBytes,   kMonotonic) \
  X(ClassLoadingTime,       "sun.cls.time",                        kTicks,   kMonotonic) \
  X(Compilations,           "sun.ci.totalCompiles",                kEvents,  kMonotonic) \
  X(FailedCompilations,     "sun.ci.totalBailouts",                kEvents,  kMonotonic) \
  X(InvalidatedCompilations,"sun.ci.totalInvalidates",             kEvents,  kMonotonic) \
  X(CompilationTime,        "java.ci.totalTime",                   kTicks,   kMonotonic) \
  X(LastCompiledMethod,     "sun.ci.lastMethod",                   kString,  kVariable) \
  X(LastCompiledSize,       "sun.ci.lastSize",                     kBytes,   kVariable) \
  X(LastCompiledType,       "sun.ci.lastType",                     kNone,    kVariable) \
  X(LastFailedMethod,       "sun.ci.lastFailedMethod",             kString,  kVariable) \
  X(LastFailedType,         "sun.ci.lastFailedType",               kNone,    kVariable)
// clang-format on

namespace siphon::perfdata {

enum class Counter {
#define X(id, ...) k##id,
  SIPHON_COUNTERS(X)
#undef X
};

struct CounterInfo {
  std::string_view name;
  Units units;
  Variability variability;
};

inline constexpr CounterInfo kCounters[] = {
#define X(id, name, units, variability) {name, Units::units, Variability::variability},
    SIPHON_COUNTERS(X)
#undef X
};
constexpr size_t kCounterCount = std::size(kCounters);

constexpr const CounterInfo& infoOf(Counter counter) { return kCounters[static_cast<size_t>(counter)]; }

/// The value of Counter::kPolicyName on Siphon.
constexpr std::string_view kSiphonPolicy = "Siphon";

}  // namespace siphon::perfdata
