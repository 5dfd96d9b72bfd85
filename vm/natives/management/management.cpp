// The table of functions through which libmanagement and libmanagement_ext serve java.lang.management.
#include <unistd.h>

#include <atomic>

#include "vm/base/log.h"
#include "vm/base/machine.h"
#include "vm/base/statistics.h"
#include "vm/natives/jni_entry.h"
#include "vm/natives/management/diagnostic_beans.h"
#include "vm/natives/management/flag_beans.h"
#include "vm/natives/management/memory_beans.h"
#include "vm/natives/management/memory_notifications.h"
#include "vm/natives/management/thread_beans.h"

namespace siphon {
namespace {

/// That of JDK 14 to 20.
constexpr jint kVersion = 0x20030000;

struct OptionalSupport {
  unsigned lowMemoryDetection : 1 = 1;
  unsigned compilationTime : 1 = 1;
  unsigned threadContention : 1 = 1;
  unsigned currentThreadCpuTime : 1 = 1;
  unsigned otherThreadCpuTime : 1 = 1;
  unsigned monitorUsage : 1 = 1;
  unsigned synchronizerUsage : 1 = 1;
  unsigned threadAllocatedMemory : 1 = 1;
  unsigned remoteDiagnosticCommands : 1 = 1;
};

enum class LongAttribute : jint {
  kLoadedClasses = 1,
  kUnloadedClasses = 2,
  kStartedThreads = 3,
  kLiveThreads = 4,
  kPeakThreads = 5,
  kDaemonThreads = 6,
  kBootedMillis = 7,
  kCompileMillis = 8,
  kUptimeMillis = 11,
  kLoadedClassBytes = 101,
  kUnloadedClassBytes = 102,
  kClassLoadingMillis = 103,
  kFlagCount = 104,
  kSafepoints = 105,
  kStoppedMillis = 107,
  kRunningMillis = 108,
  kInternalThreads = 109,
  kProcessId = 201,
  kPhysicalMemory = 202,
};

enum class BoolAttribute : jint {
  kVerboseGc = 21,
  kVerboseClass,
  kThreadContention,
  kThreadCpuTime,
  kThreadAllocatedMemory,
};

enum class Statistic : jint { kPeakThreads = 801, kContentionTime = 803, kPeakPoolUsage = 805 };

// Both are always measured: the library hides them while they are off.
constinit std::atomic<bool> showCpuTime = true;
constinit std::atomic<bool> showAllocatedMemory = true;

jint getVersion(JNIEnv* /*env*/) { return kVersion; }

jint getOptionalSupport(JNIEnv* /*env*/, OptionalSupport* support) {
  *support = {};
  return 0;
}

/// -1 for what the VM does not count.
jlong getLongAttribute(JNIEnv* env, jobject collector, LongAttribute attribute) {
  if (collector != nullptr) return memory_beans::getCollectorAttribute(env, collector, static_cast<jint>(attribute));
  switch (attribute) {
    case LongAttribute::kLoadedClasses:
      return statistics.loadedClasses;
    case LongAttribute::kUnloadedClasses:
      return statistics.unloadedClasses;
    case LongAttribute::kStartedThreads:
      return statistics.startedThreads;
    case LongAttribute::kLiveThreads:
      return statistics.liveThreads;
    case LongAttribute::kPeakThreads:
      return statistics.peakThreads;
    case LongAttribute::kDaemonThreads:
      return statistics.daemonThreads;
    case LongAttribute::kBootedMillis:
      return statistics.bootedWallMillis;
    case LongAttribute::kCompileMillis:
      return statistics.compileNanos / kNanosPerMilli;
    case LongAttribute::kUptimeMillis:
      return statistics.uptimeNanos() / kNanosPerMilli;
    case LongAttribute::kLoadedClassBytes:
      return statistics.loadedClassBytes;
    case LongAttribute::kUnloadedClassBytes:
      return statistics.unloadedClassBytes;
    case LongAttribute::kClassLoadingMillis:
      return statistics.classLoadingNanos / kNanosPerMilli;
    case LongAttribute::kFlagCount:
      return flag_beans::flagCount();
    case LongAttribute::kSafepoints:
      return statistics.safepoints;
    case LongAttribute::kStoppedMillis:
      return statistics.safepointNanos / kNanosPerMilli;
    case LongAttribute::kRunningMillis:
      return (statistics.uptimeNanos() - statistics.safepointNanos) / kNanosPerMilli;
    case LongAttribute::kInternalThreads:
      return 0;
    case LongAttribute::kProcessId:
      return getpid();
    case LongAttribute::kPhysicalMemory:
      return static_cast<jlong>(physicalMemory());
  }
  return -1;
}

jint getLongAttributes(JNIEnv* env, jobject collector, const LongAttribute* attributes, jint count, jlong* values) {
  jint known = 0;
  for (jint i = 0; i < count; i++) {
    values[i] = getLongAttribute(env, collector, attributes[i]);
    if (values[i] != -1) known++;
  }
  return known;
}

jboolean getBoolAttribute(JNIEnv* /*env*/, BoolAttribute attribute) {
  switch (attribute) {
    case BoolAttribute::kVerboseGc:
      return isVerbose(LogTag::kGc);
    case BoolAttribute::kVerboseClass:
      return isVerbose(LogTag::kClassLoad);
    case BoolAttribute::kThreadContention:
      return thread_beans::monitorContention;
    case BoolAttribute::kThreadCpuTime:
      return showCpuTime;
    case BoolAttribute::kThreadAllocatedMemory:
      return showAllocatedMemory;
  }
  return JNI_FALSE;
}

/// Returns the value that it had.
jboolean setBoolAttribute(JNIEnv* env, BoolAttribute attribute, jboolean value) {
  const jboolean previous = getBoolAttribute(env, attribute);
  const bool on = value != 0;
  switch (attribute) {
    case BoolAttribute::kVerboseGc:
      setVerbose(LogTag::kGc, on);
      break;
    case BoolAttribute::kVerboseClass:
      for (LogTag tag : {LogTag::kClassLoad, LogTag::kClassUnload}) setVerbose(tag, on);
      break;
    case BoolAttribute::kThreadContention:
      thread_beans::monitorContention = on;
      break;
    case BoolAttribute::kThreadCpuTime:
      showCpuTime = on;
      break;
    case BoolAttribute::kThreadAllocatedMemory:
      showAllocatedMemory = on;
      break;
  }
  return previous;
}

jboolean resetStatistic(JNIEnv* env, jvalue subject, Statistic statistic) {
  switch (statistic) {
    case Statistic::kPeakThreads:
      statistics.peakThreads = statistics.liveThreads.load();
      return JNI_TRUE;
    case Statistic::kContentionTime:
      thread_beans::resetContentionTimes(env, subject.j);
      return JNI_TRUE;
    case Statistic::kPeakPoolUsage:
      return memory_beans::resetPeakPoolUsage(env, subject.l);
  }
  return JNI_FALSE;
}

jobjectArray findMonitorDeadlocks(JNIEnv* env) { return thread_beans::findDeadlockedThreads(env, JNI_TRUE); }
jlong getTotalCpuTime(JNIEnv* env, jlong id) { return thread_beans::getCpuTime(env, id, JNI_TRUE); }

/// The VM reports no threads of its own.
jint getInternalThreadTimes(JNIEnv* /*env*/, jobjectArray /*names*/, jlongArray /*times*/) { return 0; }

/// In the order of the slots.
struct Table {
  void* reserved[2] = {};
#define SIPHON_SLOT(name, function) decltype(&(function)) name = function
  SIPHON_SLOT(version, getVersion);
  SIPHON_SLOT(optionalSupport, getOptionalSupport);
  SIPHON_SLOT(threadInfo, thread_beans::getThreadInfo);
  SIPHON_SLOT(memoryPools, memory_beans::getMemoryPools);
  SIPHON_SLOT(memoryManagers, memory_beans::getMemoryManagers);
  SIPHON_SLOT(poolUsage, memory_beans::getMemoryPoolUsage);
  SIPHON_SLOT(peakPoolUsage, memory_beans::getPeakMemoryPoolUsage);
  SIPHON_SLOT(allocatedBytes, thread_beans::getAllocatedBytes);
  SIPHON_SLOT(allocatedBytesOfEach, thread_beans::getAllocatedBytesOfEach);
  SIPHON_SLOT(memoryUsage, memory_beans::getMemoryUsage);
  SIPHON_SLOT(longAttribute, getLongAttribute);
  SIPHON_SLOT(boolAttribute, getBoolAttribute);
  SIPHON_SLOT(changeBoolAttribute, setBoolAttribute);
  SIPHON_SLOT(longAttributes, getLongAttributes);
  SIPHON_SLOT(monitorDeadlocks, findMonitorDeadlocks);
  SIPHON_SLOT(totalCpuTime, getTotalCpuTime);
  SIPHON_SLOT(flagNames, flag_beans::getFlagNames);
  SIPHON_SLOT(flagValues, flag_beans::getFlags);
  SIPHON_SLOT(internalThreadTimes, getInternalThreadTimes);
  SIPHON_SLOT(reset, resetStatistic);
  SIPHON_SLOT(poolSensor, memory_beans::setPoolSensor);
  SIPHON_SLOT(poolThreshold, memory_beans::setPoolThreshold);
  SIPHON_SLOT(poolCollectionUsage, memory_beans::getPoolCollectionUsage);
  SIPHON_SLOT(gcAttributeInfo, memory_beans::getGcExtAttributeInfo);
  SIPHON_SLOT(lastGcStat, memory_beans::getLastGcStat);
  SIPHON_SLOT(cpuTime, thread_beans::getCpuTime);
  SIPHON_SLOT(cpuTimes, thread_beans::getCpuTimes);
  SIPHON_SLOT(dumpHeap, diagnostic_beans::dumpHeap);
  SIPHON_SLOT(deadlocks, thread_beans::findDeadlockedThreads);
  SIPHON_SLOT(changeFlag, flag_beans::setFlag);
  SIPHON_SLOT(totalAllocatedBytes, thread_beans::getTotalAllocatedBytes);
  SIPHON_SLOT(dumpThreads, thread_beans::dumpThreads);
  SIPHON_SLOT(gcNotification, memory_beans::setGcNotificationEnabled);
  SIPHON_SLOT(commands, diagnostic_beans::getCommandNames);
  SIPHON_SLOT(commandInfo, diagnostic_beans::getCommands);
  SIPHON_SLOT(commandArguments, diagnostic_beans::getParameters);
  SIPHON_SLOT(executeCommand, diagnostic_beans::executeCommand);
  SIPHON_SLOT(commandNotification, diagnostic_beans::setCommandNotificationEnabled);
#undef SIPHON_SLOT
};

constexpr Table kTable;
static_assert(sizeof kTable == 40 * sizeof(void*));

}  // namespace

SIPHON_EXPORT const void* JVM_GetManagement(jint version) { return version == kVersion ? &kTable : nullptr; }

}  // namespace siphon
