#pragma once

#include <jni.h>

#include <atomic>

// ThreadMXBean's slots of the management table. A thread id of 0 is the calling thread; one that is not alive gives
// null or -1.
namespace siphon::thread_beans {

/// Whether ThreadInfo shows how long a thread has blocked and waited.
inline constinit std::atomic<bool> monitorContention = false;

jint getThreadInfo(JNIEnv* env, jlongArray ids, jint maxDepth, jobjectArray infos);
/// All threads if `ids` is null.
jobjectArray dumpThreads(JNIEnv* env, jlongArray ids, jboolean withMonitors, jboolean withSynchronizers, jint maxDepth);
/// Null if there are none.
jobjectArray findDeadlockedThreads(JNIEnv* env, jboolean monitorsOnly);

jlong getCpuTime(JNIEnv* env, jlong id, jboolean withSystemTime);
void getCpuTimes(JNIEnv* env, jlongArray ids, jlongArray times, jboolean withSystemTime);
jlong getAllocatedBytes(JNIEnv* env, jlong id);
void getAllocatedBytesOfEach(JNIEnv* env, jlongArray ids, jlongArray sizes);
/// With that of the threads which have ended.
jlong getTotalAllocatedBytes(JNIEnv* env);

/// Here 0 is every thread.
void resetContentionTimes(JNIEnv* env, jlong id);

}  // namespace siphon::thread_beans
