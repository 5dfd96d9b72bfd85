#pragma once

#include <jni.h>

// The slots behind HotSpotDiagnosticMXBean.dumpHeap() and the DiagnosticCommand bean.
namespace siphon::diagnostic_beans {

/// libmanagement_ext's dcmdInfo.
struct CommandRecord {
  const char* name;
  const char* description;
  const char* impact;
  const char* permissionClass;
  const char* permissionName;
  const char* permissionAction;
  int parameterCount;
  jboolean isEnabled;
};

/// libmanagement_ext's dcmdArgInfo.
struct ParameterRecord {
  const char* name;
  const char* description;
  const char* type;
  const char* defaultValue;
  jboolean isMandatory;
  jboolean isOption;
  jboolean isMultiple;
  int position;
};

jint dumpHeap(JNIEnv* env, jstring path, jboolean liveOnly);

jobjectArray getCommandNames(JNIEnv* env);
void getCommands(JNIEnv* env, jobjectArray names, CommandRecord* records);
/// `records` has room for the command's parameterCount.
void getParameters(JNIEnv* env, jstring name, ParameterRecord* records);
jstring executeCommand(JNIEnv* env, jstring line);
/// Asks to hear when the set of commands changes, which it never does.
inline void setCommandNotificationEnabled(JNIEnv* /*env*/, jboolean /*enabled*/) {}

}  // namespace siphon::diagnostic_beans
