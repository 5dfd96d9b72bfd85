// The three functions of the invocation API that need no VM.
#include <jni.h>

#include <atomic>
#include <cstdio>

#include "launch/boot.h"
#include "launch/options.h"
#include "vm/base/flags.h"
#include "vm/base/print.h"
#include "vm/base/statistics.h"
#include "vm/natives/jni_entry.h"
#include "vm/natives/natives.h"

namespace siphon::launch {
namespace {

/// The start of the arguments of JNI 1.1, through which the launcher still asks for the size of the main stack.
struct OldInitArguments {
  jint version;
  char** properties;
  jint checkSource;
  jint nativeStackSize;
  jint javaStackSize;
};

/// A process can have one VM, once.
enum class Stage : uint8_t { kNone, kStarting, kCreated };
constinit std::atomic<Stage> stage = Stage::kNone;

bool isSupported(jint version) { return version != JNI_VERSION_1_1 && isSupportedJniVersion(version); }

}  // namespace

SIPHON_EXPORT jint JNI_GetDefaultJavaVMInitArgs(void* args) {
  auto& arguments = *static_cast<OldInitArguments*>(args);
  if (arguments.version != JNI_VERSION_1_1) return isSupported(arguments.version) ? JNI_OK : JNI_ERR;
  arguments.version = JNI_VERSION_1_2;
  arguments.javaStackSize = static_cast<jint>(flags.ThreadStackSize * kKB + Thread::kStackReserve);
  return JNI_ERR;
}

SIPHON_EXPORT jint JNI_CreateJavaVM(JavaVM** pvm, void** penv, void* args) {
  const auto& arguments = *static_cast<JavaVMInitArgs*>(args);
  if (!isSupported(arguments.version)) return JNI_EVERSION;
  if (Stage none = Stage::kNone; !stage.compare_exchange_strong(none, Stage::kStarting)) return JNI_EEXIST;
  statistics.startNanos = monotonicNanos();
  statistics.startWallMillis = wallClockMillis();
  if (const Refusal refusal = readOptions(arguments); !refusal.empty()) {
    printTo(stderr, "{}\n", refusal);
    stage = Stage::kNone;
    return JNI_EINVAL;
  }
  Thread& thread = bootVm();
  stage = Stage::kCreated;
  *pvm = javaVm();
  *penv = jniEnvOf(thread);
  thread.leaveRunning(ThreadState::kInNative);
  return JNI_OK;
}

SIPHON_EXPORT jint JNI_GetCreatedJavaVMs(JavaVM** vms, jsize capacity, jsize* count) {
  const bool exists = stage == Stage::kCreated && !isVmDestroyed();
  if (count != nullptr) *count = exists ? 1 : 0;
  if (exists && capacity > 0) *vms = javaVm();
  return JNI_OK;
}

}  // namespace siphon::launch
