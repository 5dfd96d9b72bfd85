#pragma once

#include <jni.h>

// The slots of the management table through which a program asks to hear of collections and of pools that fill up.
namespace siphon::memory_beans {

enum class ThresholdType : jint { kUsageHigh = 901, kUsageLow, kCollectionHigh, kCollectionLow };

void setPoolSensor(JNIEnv* env, jobject pool, ThresholdType type, jobject sensor);
/// Returns the threshold that it had.
jlong setPoolThreshold(JNIEnv* env, jobject pool, ThresholdType type, jlong bytes);
void setGcNotificationEnabled(JNIEnv* env, jobject manager, jboolean enabled);

}  // namespace siphon::memory_beans
