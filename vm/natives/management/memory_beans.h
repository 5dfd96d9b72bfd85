#pragma once

#include <jni.h>

// The memory half of java.lang.management: pools, managers and collectors. Each function is the slot of the management
// table that has its name, or the part of a slot that concerns memory, and is called as a JNI function is.
namespace siphon::memory_beans {

/// libmanagement_ext's jmmGCStat. The caller supplies the arrays.
struct GcStat {
  jlong index;
  jlong startMillis;
  jlong endMillis;
  jobjectArray usageBefore;
  jobjectArray usageAfter;
  jint extraValuesSize;
  jvalue* extraValues;
  jint extraValueCount;
};

/// libmanagement_ext's jmmExtAttributeInfo.
struct GcAttributeInfo {
  const char* name;
  char type;
  const char* description;
};

/// Of one manager, or all if it is null.
jobjectArray getMemoryPools(JNIEnv* env, jobject manager);
/// Of one pool, or all if it is null.
jobjectArray getMemoryManagers(JNIEnv* env, jobject pool);
jobject getMemoryPoolUsage(JNIEnv* env, jobject pool);
jobject getPeakMemoryPoolUsage(JNIEnv* env, jobject pool);
jobject getPoolCollectionUsage(JNIEnv* env, jobject pool);
jobject getMemoryUsage(JNIEnv* env, jboolean heap);
jint getGcExtAttributeInfo(JNIEnv* env, jobject manager, GcAttributeInfo* info, jint count);
void getLastGcStat(JNIEnv* env, jobject manager, GcStat* stat);

/// GetLongAttribute with an object that is not null: a collector's time (9), count (10) or extra attributes (401).
jlong getCollectorAttribute(JNIEnv* env, jobject manager, jint attribute);
/// ResetStatistic for JMM_STAT_PEAK_POOL_USAGE (805).
jboolean resetPeakPoolUsage(JNIEnv* env, jobject pool);

}  // namespace siphon::memory_beans
