#include "tools/jstat/columns.h"

namespace siphon::tools {
namespace {

using enum perfdata::Counter;
using enum Column::Kind;
using enum Cell::Quirk;

const Column kS0{"S0", "survivor0Percent", kPercent, 6, {kSurvivor0Capacity, kSurvivor0Used}};
const Column kS0C{"S0C", "survivor0Capacity", kSize, 11, {kSurvivor0Capacity}};
const Column kS0U{"S0U", "survivor0Used", kSize, 11, {kSurvivor0Used}};
const Column kS0CMX{"S0CMX", "survivor0MaxCapacity", kSize, 11, {kSurvivor0MaxCapacity}};
const Column kS1{"S1", "survivor1Percent", kPercent, 6, {kSurvivor1Capacity, kSurvivor1Used}};
const Column kS1C{"S1C", "survivor1Capacity", kSize, 11, {kSurvivor1Capacity}};
const Column kS1U{"S1U", "survivor1Used", kSize, 11, {kSurvivor1Used}};
const Column kS1CMX{"S1CMX", "survivor1MaxCapacity", kSize, 11, {kSurvivor1MaxCapacity}};
const Column kE{"E", "edenPercent", kPercent, 6, {kEdenCapacity, kEdenUsed}};
const Column kEC{"EC", "edenCapacity", kSize, 12, {kEdenCapacity}};
const Column kEU{"EU", "edenUsed", kSize, 12, {kEdenUsed}};
const Column kECMX{"ECMX", "edenMaxCapacity", kSize, 12, {kEdenMaxCapacity}};
const Column kO{"O", "oldPercent", kPercent, 6, {kOldCapacity, kOldUsed}};
const Column kOC{"OC", "oldCapacity", kSize, 12, {kOldCapacity}};
const Column kOU{"OU", "oldUsed", kSize, 12, {kOldUsed}};
const Column kM{"M", "metaspacePercent", kPercent, 6, {kMetaspaceCapacity, kMetaspaceUsed}};
const Column kMC{"MC", "metaspaceCapacity", kSize, 10, {kMetaspaceCapacity}};
const Column kMU{"MU", "metaspaceUsed", kSize, 10, {kMetaspaceUsed}};
const Column kMCMN{"MCMN", "metaspaceMinCapacity", kSize, 10, {kMetaspaceMinCapacity}};
const Column kMCMX{"MCMX", "metaspaceMaxCapacity", kSize, 10, {kMetaspaceMaxCapacity}};
const Column kCCS{"CCS", "classSpacePercent", kPercent, 6, {kClassSpaceCapacity, kClassSpaceUsed}};
const Column kCCSC{"CCSC", "classSpaceCapacity", kSize, 9, {kClassSpaceCapacity}};
const Column kCCSU{"CCSU", "classSpaceUsed", kSize, 9, {kClassSpaceUsed}};
const Column kCCSMN{"CCSMN", "classSpaceMinCapacity", kSize, 9, {kClassSpaceMinCapacity}};
const Column kCCSMX{"CCSMX", "classSpaceMaxCapacity", kSize, 9, {kClassSpaceMaxCapacity}};

const Column kNGC{"NGC", "youngGenerationCapacity", kSize, 12, {kYoungCapacity}};
const Column kNGCMN{"NGCMN", "youngGenerationMinCapacity", kSize, 12, {kYoungMinCapacity}};
const Column kNGCMX{"NGCMX", "youngGenerationMaxCapacity", kSize, 12, {kYoungMaxCapacity}};
const Column kOGC{"OGC", "oldGenerationCapacity", kSize, 12, {kOldGenerationCapacity}};
const Column kOGCMN{"OGCMN", "oldGenerationMinCapacity", kSize, 12, {kOldGenerationMinCapacity}};
const Column kOGCMX{"OGCMX", "oldGenerationMaxCapacity", kSize, 12, {kOldGenerationMaxCapacity}};
const Column kTT{"TT", "tenuringThreshold", kCount, 2, {kTenuringThreshold}};
const Column kMTT{"MTT", "maxTenuringThreshold", kCount, 2, {kMaxTenuringThreshold}};
const Column kDSS{"DSS", "desiredSurvivorSize", kSize, 11, {kDesiredSurvivorSize}};

const Column kYGC{"YGC", "youngGcCount", kCount, 6, {kYoungGcCount}};
const Column kYGCT{"YGCT", "youngGcTime", kTime, 9, {kYoungGcTime}};
const Column kFGC{"FGC", "fullGcCount", kCount, 5, {kFullGcCount}};
const Column kFGCT{"FGCT", "fullGcTime", kTime, 9, {kFullGcTime}};
const Column kCGC{"CGC", "concurrentGcCount", kCount, 5, {kConcurrentGcCount}};
const Column kCGCT{"CGCT", "concurrentGcTime", kTime, 9, {kConcurrentGcTime}};
const Column kGCT{"GCT", "gcTime", kTime, 9, {kYoungGcTime, kFullGcTime, kConcurrentGcTime}};
const Column kLGCC{"LGCC", "lastGcCause", kText, 20, {kLastGcCause}};
const Column kGCC{"GCC", "gcCause", kText, 20, {kGcCause}};

const Column kAGE{"AGE", "promotedByAge", kSize, 11, {kPromotedByAge}};
const Column kDYNAGE{"DYNAGE", "promotedByDynamicAge", kSize, 11, {kPromotedByDynamicAge}};
const Column kOVERFLOW{"OVERFLOW", "promotedByOverflow", kSize, 11, {kPromotedByOverflow}};
const Column kPRETENURED{"PRETENURED", "pretenured", kSize, 11, {kPretenured}};
const Column kBYFULL{"BYFULL", "promotedByFullGc", kSize, 11, {kPromotedByFullGc}};
const Column kFOLD{"FOLD", "fullGcForOld", kCount, 5, {kFullForOld}};
const Column kFGUAR{"FGUAR", "fullGcForGuarantee", kCount, 5, {kFullForGuarantee}};
const Column kFFAIL{"FFAIL", "fullGcForPromotionFailure", kCount, 5, {kFullForFailure}};
const Column kFMETA{"FMETA", "fullGcForMetaspace", kCount, 5, {kFullForMetaspace}};
const Column kFSYS{"FSYS", "fullGcForSystemGc", kCount, 5, {kFullForSystemGc}};
const Column kFTOOL{"FTOOL", "fullGcForTool", kCount, 5, {kFullForTool}};
const Column kFIDLE{"FIDLE", "fullGcForIdle", kCount, 5, {kFullForIdle}};

const Column kLoaded{"Loaded", "loadedClasses", kCount, 5, {kLoadedClasses, kSharedLoadedClasses}};
const Column kLoadedSize{"Bytes", "loadedSize", kSize, 7, {kLoadedBytes, kSharedLoadedBytes}};
const Column kUnloaded{"Unloaded", "unloadedClasses", kCount, 5, {kUnloadedClasses, kSharedUnloadedClasses}};
const Column kUnloadedSize{"Bytes", "unloadedSize", kSize, 7, {kUnloadedBytes, kSharedUnloadedBytes}};
const Column kLoadTime{"Time", "loadingTime", kTime, 10, {kClassLoadingTime}, 2};

const Column kCompiled{"Compiled", "compilations", kCount, 6, {kCompilations}};
const Column kFailed{"Failed", "failedCompilations", kCount, 6, {kFailedCompilations}};
const Column kInvalid{"Invalid", "invalidatedCompilations", kCount, 6, {kInvalidatedCompilations}};
const Column kCompileTime{"Time", "compilationTime", kTime, 8, {kCompilationTime}, 2};
const Column kFailedType{"FailedType", "lastFailedType", kCount, 4, {kLastFailedType}};
const Column kFailedMethod{"FailedMethod", "lastFailedMethod", kText, 1, {kLastFailedMethod}};
const Column kMethodSize{"Size", "lastSize", kCount, 6, {kLastCompiledSize}};
const Column kMethodType{"Type", "lastType", kCount, 4, {kLastCompiledType}};
const Column kMethod{"Method", "lastMethod", kText, 1, {kLastCompiledMethod}};

}  // namespace

const std::vector<Report>& reports() {
  // clang-format off
  static const std::vector<Report> kReports{
      {"-class", "Classes loaded and unloaded",
       {{&kLoaded, 5}, {&kLoadedSize, 7}, {&kUnloaded, 5}, {&kUnloadedSize, 7}, {&kLoadTime, 10}}},
      {"-compiler", "Methods compiled, and the last that failed",
       {{&kCompiled, 6}, {&kFailed, 6}, {&kInvalid, 6}, {&kCompileTime, 8}, {&kFailedType, 4}, {&kFailedMethod, 1}}},
      {"-gc", "Capacity and use of each space in KB, and collections",
       {{&kS0C, 6, kCentredInJdk8}, {&kS1C, 6, kCentredInJdk8}, {&kS0U, 6, kCentredInJdk8},
        {&kS1U, 6, kCentredInJdk8}, {&kEC, 8, kCentredInJdk8}, {&kEU, 8, kCentredInJdk8}, {&kOC, 10, kCentredInJdk8},
        {&kOU, 10, kCentredInJdk8}, {&kMC, 6, kCentredInJdk8}, {&kMU, 6, kCentredInJdk8}, {&kCCSC, 6, kCentredInJdk8},
        {&kCCSU, 6, kCentredInJdk8}, {&kYGC, 6}, {&kYGCT, 8}, {&kFGC, 5, kCentredInJdk8}, {&kFGCT, 8}, {&kCGC, 0},
        {&kCGCT, 0}, {&kGCT, 8}}},
      {"-gccapacity", "Least, greatest and current size of each generation in KB",
       {{&kNGCMN, 8}, {&kNGCMX, 8}, {&kNGC, 8}, {&kS0C, 6}, {&kS1C, 6, kLeftHeader}, {&kEC, 8}, {&kOGCMN, 10}, {&kOGCMX, 10},
        {&kOGC, 10}, {&kOC, 10}, {&kMCMN, 8}, {&kMCMX, 8}, {&kMC, 8}, {&kCCSMN, 8}, {&kCCSMX, 8}, {&kCCSC, 8},
        {&kYGC, 6}, {&kFGC, 5}, {&kCGC, 0}}},
      {"-gccause", "As -gcutil, with the causes of the last and the current collection",
       {{&kS0, 6}, {&kS1, 6}, {&kE, 6}, {&kO, 6}, {&kM, 6}, {&kCCS, 6}, {&kYGC, 6}, {&kYGCT, 8}, {&kFGC, 5},
        {&kFGCT, 8}, {&kCGC, 0}, {&kCGCT, 0}, {&kGCT, 8}, {&kLGCC, 20}, {&kGCC, 20}}},
      {"-gcmetacapacity", "Sizes of the metaspace",
       {{&kMCMN, 10}, {&kMCMX, 10}, {&kMC, 10}, {&kCCSMN, 10}, {&kCCSMX, 10}, {&kCCSC, 10}, {&kYGC, 5}, {&kFGC, 5},
        {&kFGCT, 8}, {&kCGC, 0}, {&kCGCT, 0}, {&kGCT, 8}}},
      {"-gcnew", "Use of the young generation, and tenuring",
       {{&kS0C, 6}, {&kS1C, 6}, {&kS0U, 6}, {&kS1U, 6}, {&kTT, 2}, {&kMTT, 2}, {&kDSS, 6}, {&kEC, 8}, {&kEU, 8},
        {&kYGC, 6}, {&kYGCT, 8}}},
      {"-gcnewcapacity", "Sizes of the young generation and its spaces",
       {{&kNGCMN, 10}, {&kNGCMX, 10}, {&kNGC, 10}, {&kS0CMX, 8}, {&kS0C, 8}, {&kS1CMX, 8}, {&kS1C, 8}, {&kECMX, 10},
        {&kEC, 10}, {&kYGC, 5}, {&kFGC, 5}, {&kCGC, 0}}},
      {"-gcold", "Use of the old generation and the metaspace",
       {{&kMC, 8}, {&kMU, 8}, {&kCCSC, 8}, {&kCCSU, 8}, {&kOC, 11}, {&kOU, 11}, {&kYGC, 6}, {&kFGC, 5}, {&kFGCT, 8},
        {&kCGC, 0}, {&kCGCT, 0}, {&kGCT, 8}}},
      {"-gcoldcapacity", "Sizes of the old generation",
       {{&kOGCMN, 11}, {&kOGCMX, 11}, {&kOGC, 11}, {&kOC, 11}, {&kYGC, 5}, {&kFGC, 5}, {&kFGCT, 8}, {&kCGC, 0},
        {&kCGCT, 0}, {&kGCT, 8}}},
      {"-gcpromotion", "KB promoted by each rule, and full collections for each reason (Siphon only)",
       {{&kAGE, 11}, {&kDYNAGE, 11}, {&kOVERFLOW, 11}, {&kPRETENURED, 11}, {&kBYFULL, 11}, {&kYGC, 6}, {&kFGC, 5},
        {&kFOLD, 5}, {&kFGUAR, 5}, {&kFFAIL, 5}, {&kFMETA, 5}, {&kFSYS, 5}, {&kFTOOL, 5}, {&kFIDLE, 5}}, false},
      {"-gcutil", "Use of each space in percent of its capacity, and collections",
       {{&kS0, 6}, {&kS1, 6}, {&kE, 6}, {&kO, 6}, {&kM, 6}, {&kCCS, 6}, {&kYGC, 6}, {&kYGCT, 8}, {&kFGC, 5},
        {&kFGCT, 8}, {&kCGC, 0}, {&kCGCT, 0}, {&kGCT, 8}}},
      {"-printcompilation", "The method compiled last",
       {{&kCompiled, 6}, {&kMethodSize, 6}, {&kMethodType, 4}, {&kMethod, 1}}},
  };
  // clang-format on
  return kReports;
}

}  // namespace siphon::tools
