// The JavaVM's function table. JNI_CreateJavaVM is in launch/.
#include <atomic>

#include "vm/natives/jni/native_call.h"
#include "vm/natives/jni_entry.h"
#include "vm/natives/natives.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/java_thread.h"
#include "vm/thread/safepoint.h"

namespace siphon {
namespace {

constinit std::atomic<bool> destroyed = false;

jint getEnv(JavaVM* /*vm*/, void** env, jint version) {
  *env = nullptr;
  Thread* thread = Thread::current();
  if (destroyed || thread == nullptr || thread->jniFunctions == nullptr) return JNI_EDETACHED;
  // Also the answer to a request for JVMTI, which the VM lacks.
  if (!isSupportedJniVersion(version)) return JNI_EVERSION;
  *env = jniEnvOf(*thread);
  return JNI_OK;
}

template <bool kDaemon>
jint attachThread(JavaVM* vm, void** env, void* given) {
  if (destroyed) return JNI_ERR;
  if (Thread::current() != nullptr) return getEnv(vm, env, kJniVersion);

  JavaVMAttachArgs arguments{};
  const auto* request = static_cast<const JavaVMAttachArgs*>(given);
  if (request != nullptr && request->version != JNI_VERSION_1_1 && isSupportedJniVersion(request->version)) {
    arguments = *request;
  }
  Thread& thread = Thread::attach();
  if (!adoptThread(thread, handleOf(arguments.group), arguments.name != nullptr ? arguments.name : "", kDaemon).ok()) {
    thread.takeException();
    exitThread(thread);
    return JNI_ERR;
  }
  thread.leaveRunning(ThreadState::kInNative);
  *env = jniEnvOf(thread);
  return JNI_OK;
}

bool isInsideNativeMethod(const Thread& thread) { return thread.anchor.returnSlot != nullptr; }

jint detachThread(JavaVM* /*vm*/) {
  Thread* thread = Thread::current();
  if (destroyed || thread == nullptr) return JNI_OK;
  if (isInsideNativeMethod(*thread)) return JNI_ERR;
  dropLocalFrames(*thread);
  thread->resumeRunning();
  exitThread(*thread);
  return JNI_OK;
}

jint destroyVm(JavaVM* vm) {
  void* env = nullptr;
  JavaVMAttachArgs arguments{kJniVersion, const_cast<char*>("DestroyJavaVM"), nullptr};
  if (const jint status = attachThread<false>(vm, &env, &arguments); status != JNI_OK) return status;
  Thread& thread = Thread::fromJniEnv(env);
  if (isInsideNativeMethod(thread)) return JNI_ERR;

  thread.resumeRunning();
  thread.takeException();
  waitUntilLastNonDaemon(thread);
  if (!callStatic(thread, "java/lang/Shutdown", "shutdown", "()V").ok()) thread.takeException();
  runOrderlyExitActions();
  // Daemon threads never run again: this safepoint has no end.
  [[maybe_unused]] static const auto* const kLastSafepoint = new SafepointScope(thread, "Exit");
  destroyed = true;
  return JNI_OK;
}

constexpr JNIInvokeInterface_ kInvokeFunctions = {
    .reserved0 = nullptr,
    .reserved1 = nullptr,
    .reserved2 = nullptr,
    .DestroyJavaVM = destroyVm,
    .AttachCurrentThread = attachThread<false>,
    .DetachCurrentThread = detachThread,
    .GetEnv = getEnv,
    .AttachCurrentThreadAsDaemon = attachThread<true>,
};

constinit JavaVM theVm{&kInvokeFunctions};

}  // namespace

JavaVM* javaVm() { return &theVm; }

bool isVmDestroyed() { return destroyed; }

bool isSupportedJniVersion(jint version) {
  return version == JNI_VERSION_1_1 || version == JNI_VERSION_1_2 || version == JNI_VERSION_1_4 ||
         version == JNI_VERSION_1_6 || version == JNI_VERSION_1_8 || version == JNI_VERSION_9 ||
         version == JNI_VERSION_10;
}

}  // namespace siphon
