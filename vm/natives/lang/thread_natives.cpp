// java.lang.Thread.
#include <sched.h>

#include <optional>

#include "vm/natives/jni_entry.h"
#include "vm/natives/native_table.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/java_thread.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/reflection.h"
#include "vm/runtime/stack_trace.h"
#include "vm/runtime/thread_control.h"
#include "vm/thread/monitor.h"
#include "vm/thread/parking.h"
#include "vm/thread/safepoint.h"

namespace siphon {
namespace {

Object* currentThread(Thread& thread) { return thread.javaThread.get(); }

void yield(Thread& thread) {
  StateScope blocked(thread, ThreadState::kBlocked);
  sched_yield();
}

Result<void> sleep(Thread& thread, int64_t millis) {
  if (millis < 0) return throwNew(thread, KnownClass::kIllegalArgumentException, "timeout value is negative");
  const bool slept = sleepMillis(thread, millis);
  SIPHON_TRY(obeyRequests(thread));
  if (!slept) return throwNew(thread, KnownClass::kInterruptedException, "sleep interrupted");
  return {};
}

bool isAlive(Thread& /*thread*/, Object* self) { return threadOf(self) != nullptr; }

void interrupt(Thread& /*thread*/, Object* self) {
  withLiveThread(self, [](Thread& target) { wakeForInterrupt(target); });
}

Result<bool> ownsMonitor(Thread& thread, Object* object) {
  if (object == nullptr) return throwNullPointer(thread);
  return holdsLock(thread, object);
}

void setNativeName(Thread& thread, Object* self) {
  if (self == thread.javaThread.get()) publishThreadName(thread);
}

Result<Object*> allThreads(Thread& thread) {
  const std::vector<Handle<>> threads = liveJavaThreads(thread);
  return makeObjectArray(thread, *known(KnownClass::kThread), threads.size(),
                         [&](size_t i) -> Result<Object*> { return threads[i].get(); });
}

/// A thread that is not alive has a null trace.
Result<Object*> dumpThreads(Thread& thread, Handle<ObjectArray> threads) {
  if (threads.isNull()) return throwNullPointer(thread);
  std::vector<std::optional<std::vector<JavaFrame>>> stacks(threads->length());
  {
    SafepointScope safepoint(thread, "ThreadDump");
    for (int32_t i = 0; i < threads->length(); i++) {
      Thread* target = threads->at(i) != nullptr ? threadOf(threads->at(i)) : nullptr;
      if (target != nullptr) stacks[i] = captureFrames(thread, *target);
    }
  }
  Class& traceClass = *SIPHON_TRY(loadClass(thread, bootLoader(), "[Ljava/lang/StackTraceElement;"));
  return makeObjectArray(thread, traceClass, stacks.size(), [&](size_t i) {
    return stacks[i].has_value() ? newStackTrace(thread, *stacks[i]) : Result<Object*>(nullptr);
  });
}

constexpr BuiltinNative kThread[] = {
    {"registerNatives", "()V", doNothing},
    {"currentThread", "()Ljava/lang/Thread;", builtin<currentThread>},
    {"start0", "()V", builtin<startThread>},
    {"yield", "()V", builtin<yield>},
    {"sleep", "(J)V", builtin<sleep>},
    {"isAlive", "()Z", builtin<isAlive>},  // Native in the earlier updates of 17.
    {"interrupt0", "()V", builtin<interrupt>},
    {"clearInterruptEvent", "()V", doNothing},  // For Windows.
    {"holdsLock", "(Ljava/lang/Object;)Z", builtin<ownsMonitor>},
    {"setPriority0", "(I)V", doNothing},  // As on HotSpot, the kernel is not told.
    {"setNativeName", "(Ljava/lang/String;)V", builtin<setNativeName>},
    {"stop0", "(Ljava/lang/Object;)V", builtin<stopThread>},
    {"suspend0", "()V", builtin<suspendThread>},
    {"resume0", "()V", builtin<resumeThread>},
    {"getThreads", "()[Ljava/lang/Thread;", builtin<allThreads>},
    {"dumpThreads", "([Ljava/lang/Thread;)[[Ljava/lang/StackTraceElement;", builtin<dumpThreads>},
};

constexpr BuiltinClass kClasses[] = {{"java/lang/Thread", kThread}};

}  // namespace

std::span<const BuiltinClass> threadBuiltins() { return kClasses; }

SIPHON_EXPORT jobject JVM_CurrentThread(JNIEnv* env, jclass /*type*/) { return enterVm<jobject>(env, currentThread); }

SIPHON_EXPORT void JVM_StartThread(JNIEnv* env, jobject self) {
  enterVm(env, [&](Thread& thread) { return startThread(thread, handleOf(self)); });
}

SIPHON_EXPORT void JVM_Yield(JNIEnv* env, jclass /*type*/) { enterVm(env, yield); }

SIPHON_EXPORT void JVM_Sleep(JNIEnv* env, jclass /*type*/, jlong millis) {
  enterVm(env, [&](Thread& thread) { return sleep(thread, millis); });
}

SIPHON_EXPORT jboolean JVM_IsThreadAlive(JNIEnv* env, jobject self) {
  return enterVm<jboolean>(env, [&](Thread& thread) { return isAlive(thread, handleOf(self).get()); });
}

SIPHON_EXPORT void JVM_Interrupt(JNIEnv* env, jobject self) {
  enterVm(env, [&](Thread& thread) { interrupt(thread, handleOf(self).get()); });
}

SIPHON_EXPORT jboolean JVM_HoldsLock(JNIEnv* env, jclass /*type*/, jobject object) {
  return enterVm<jboolean>(env, [&](Thread& thread) { return ownsMonitor(thread, handleOf(object).get()); });
}

SIPHON_EXPORT void JVM_SetThreadPriority(JNIEnv* /*env*/, jobject /*self*/, jint /*priority*/) {}

SIPHON_EXPORT void JVM_SetNativeThreadName(JNIEnv* env, jobject self, jstring /*name*/) {
  enterVm(env, [&](Thread& thread) { setNativeName(thread, handleOf(self).get()); });
}

SIPHON_EXPORT void JVM_StopThread(JNIEnv* env, jobject self, jobject exception) {
  enterVm(env, [&](Thread& thread) { return stopThread(thread, handleOf(self), handleOf(exception)); });
}

SIPHON_EXPORT void JVM_SuspendThread(JNIEnv* env, jobject self) {
  enterVm(env, [&](Thread& thread) { return suspendThread(thread, handleOf(self)); });
}

SIPHON_EXPORT void JVM_ResumeThread(JNIEnv* env, jobject self) {
  enterVm(env, [&](Thread& thread) { resumeThread(thread, handleOf(self).get()); });
}

SIPHON_EXPORT jobjectArray JVM_GetAllThreads(JNIEnv* env, jclass /*type*/) {
  return enterVm<jobjectArray>(env, allThreads);
}

SIPHON_EXPORT jobjectArray JVM_DumpThreads(JNIEnv* env, jclass /*type*/, jobjectArray threads) {
  return enterVm<jobjectArray>(env,
                               [&](Thread& thread) { return dumpThreads(thread, handleOf<ObjectArray>(threads)); });
}

}  // namespace siphon
