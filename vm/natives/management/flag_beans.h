#pragma once

#include <jni.h>

#include "vm/diagnostics/live_flags.h"

// HotSpotDiagnosticMXBean's view of the flags.
namespace siphon::flag_beans {

/// libmanagement_ext's jmmVMGlobal.
struct FlagRecord {
  enum class Type : jint { kBoolean = 1, kString, kLong, kDouble };

  jstring name;
  jvalue value;
  Type type;
  FlagOrigin origin;
  unsigned isWriteable : 1;
  unsigned isExternal : 1;
  void* reserved[2];
};

jint flagCount();
jobjectArray getFlagNames(JNIEnv* env);
/// Of all flags if `names` is null. The record of an unknown name has a null name. Returns how many it has found.
jint getFlags(JNIEnv* env, jobjectArray names, FlagRecord* records, jint count);
/// `value` is of the flag's type.
void setFlag(JNIEnv* env, jstring name, jvalue value);

}  // namespace siphon::flag_beans
