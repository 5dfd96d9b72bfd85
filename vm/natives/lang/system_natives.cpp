// java.lang.System, Runtime and Shutdown, and what jdk.internal asks about the process.

#include "vm/base/clock.h"
#include "vm/base/flags.h"
#include "vm/base/machine.h"
#include "vm/base/statistics.h"
#include "vm/heap/heap.h"
#include "vm/natives/jni/function_table.h"
#include "vm/natives/libraries.h"
#include "vm/natives/native_table.h"
#include "vm/object/java_string.h"
#include "vm/runtime/array_copy.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/java_thread.h"
#include "vm/runtime/loader/boot_class_path.h"
#include "vm/runtime/reflection.h"
#include "vm/runtime/vm_options.h"
#include "vm/thread/monitor.h"

namespace siphon {
namespace {

int32_t identityHashCode(Thread& thread, Object* object) {
  return object != nullptr ? identityHash(thread, object) : 0;
}

int64_t currentTimeMillis(Thread& /*thread*/) { return wallClockMillis(); }

int64_t nanoTime(Thread& /*thread*/) { return monotonicNanos(); }

/// Shares the VM's mapping of lib/modules. For any other image the library makes its own.
Result<Object*> getNativeMap(Thread& thread, String* path) {
  if (path->toUtf8() != vmOptions().javaHome + "/lib/modules") return nullptr;
  const std::span<const uint8_t> mapping = moduleImageBytes();
  return newDirectBuffer(thread, mapping.data(), static_cast<int64_t>(mapping.size()));
}

constexpr BuiltinNative kSystem[] = {
    {"arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V", builtin<arrayCopy>},
    {"identityHashCode", "(Ljava/lang/Object;)I", builtin<identityHashCode>},
    {"currentTimeMillis", "()J", builtin<currentTimeMillis>},
    {"nanoTime", "()J", builtin<nanoTime>},
};
constexpr BuiltinNative kNativeImageBuffer[] = {
    {"getNativeMap", "(Ljava/lang/String;)Ljava/nio/ByteBuffer;", builtin<getNativeMap>},
};

constexpr BuiltinClass kClasses[] = {
    {"java/lang/System", kSystem},
    {"jdk/internal/jimage/NativeImageBuffer", kNativeImageBuffer},
};

jobjectArray platformStrings(JNIEnv* env, size_t count, FunctionRef<const std::string&(size_t)> textAt) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) {
    return makeObjectArray(thread, *known(KnownClass::kString), count,
                           [&](size_t i) { return newPlatformString(thread, textAt(i)); });
  });
}

}  // namespace

std::span<const BuiltinClass> systemBuiltins() { return kClasses; }

SIPHON_EXPORT void JVM_ArrayCopy(JNIEnv* env, jclass /*system*/, jobject from, jint fromIndex, jobject to, jint toIndex,
                                 jint length) {
  enterVm(env, [&](Thread& thread) {
    return arrayCopy(thread, handleOf(from).get(), fromIndex, handleOf(to).get(), toIndex, length);
  });
}

SIPHON_EXPORT jint JVM_IHashCode(JNIEnv* env, jobject object) {
  return enterVm<jint>(env, [&](Thread& thread) { return identityHashCode(thread, handleOf(object).get()); });
}

SIPHON_EXPORT jlong JVM_CurrentTimeMillis(JNIEnv* /*env*/, jclass /*system*/) { return wallClockMillis(); }

SIPHON_EXPORT jlong JVM_NanoTime(JNIEnv* /*env*/, jclass /*system*/) { return monotonicNanos(); }

/// Nanoseconds since an epoch second, or -1 if that is 2^32 seconds away or more.
SIPHON_EXPORT jlong JVM_GetNanoTimeAdjustment(JNIEnv* /*env*/, jclass /*vm*/, jlong offsetSeconds) {
  constexpr int64_t kLimit = int64_t{1} << 32;
  const int64_t now = readClockNanos(CLOCK_REALTIME);
  const int64_t seconds = now / kNanosPerSecond - offsetSeconds;
  return seconds >= kLimit || seconds <= -kLimit ? -1 : seconds * kNanosPerSecond + now % kNanosPerSecond;
}

/// Names and values in turn.
SIPHON_EXPORT jobjectArray JVM_GetProperties(JNIEnv* env) {
  const auto& properties = vmOptions().properties;
  return platformStrings(env, 2 * properties.size(), [&](size_t i) -> const std::string& {
    return i % 2 == 0 ? properties[i / 2].first : properties[i / 2].second;
  });
}

SIPHON_EXPORT jobjectArray JVM_GetVmArguments(JNIEnv* env) {
  const auto& arguments = vmOptions().inputArguments;
  return platformStrings(env, arguments.size(), [&](size_t i) -> const std::string& { return arguments[i]; });
}

/// Adds what tools that attach expect to find among the agent properties.
SIPHON_EXPORT jobject JVM_InitAgentProperties(JNIEnv* env, jobject properties) {
  std::string arguments;
  for (const std::string& argument : vmOptions().inputArguments) arguments += (arguments.empty() ? "" : " ") + argument;
  const std::string rows[][2] = {
      {"sun.java.command", vmOptions().javaCommand}, {"sun.jvm.flags", ""}, {"sun.jvm.args", arguments}};
  return enterVm<jobject>(env, [&](Thread& thread) -> Result<Object*> {
    for (const auto& [name, value] : rows) {
      Handle<> key = thread.handle(SIPHON_TRY(newPlatformString(thread, name)));
      Handle<> text = thread.handle(SIPHON_TRY(newPlatformString(thread, value)));
      SIPHON_TRY(callVirtual(thread, handleOf(properties), "put",
                             "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;", {key, text}));
    }
    return handleOf(properties).get();
  });
}

/// Where the counter file and the attach socket are, whatever java.io.tmpdir says.
SIPHON_EXPORT jstring JVM_GetTemporaryDirectory(JNIEnv* env) { return env->NewStringUTF("/tmp"); }

/// Asking the kernel is slow, and its answer is out of date at once in any case.
SIPHON_EXPORT jint JVM_ActiveProcessorCount() {
  constexpr int64_t kValidNanos = 20 * kNanosPerMilli;
  static constinit thread_local int count = 0;
  static constinit thread_local int64_t expiry = 0;
  if (const int64_t now = readClockNanos(CLOCK_MONOTONIC_COARSE); now >= expiry) {
    count = activeProcessorCount();
    expiry = now + kValidNanos;
  }
  return count;
}

SIPHON_EXPORT jboolean JVM_IsUseContainerSupport() { return flags.UseContainerSupport; }

SIPHON_EXPORT jlong JVM_TotalMemory() { return static_cast<jlong>(heapUsage().capacity); }

SIPHON_EXPORT jlong JVM_MaxMemory() { return static_cast<jlong>(heapUsage().maxCapacity); }

SIPHON_EXPORT jlong JVM_FreeMemory() {
  const SpaceUsage heap = heapUsage();
  return static_cast<jlong>(heap.capacity - heap.used);
}

SIPHON_EXPORT void JVM_GC() {
  enterVm(currentJniEnv(), [](Thread& thread) { Heap::collectFully(thread, GcCause::kSystemGc); });
}

/// Milliseconds since every object was last looked at.
SIPHON_EXPORT jlong JVM_MaxObjectInspectionAge() {
  const CollectorTotals full = takeHeapSnapshot().fullCollections;
  return (monotonicNanos() - (full.count > 0 ? full.lastEndNanos : statistics.startNanos)) / kNanosPerMilli;
}

/// All that the VM does at its end is in haltVm().
SIPHON_EXPORT void JVM_BeforeHalt() {}

SIPHON_EXPORT void JVM_Halt(jint exitCode) {
  enterVm(currentJniEnv(), [&](Thread&) { haltVm(exitCode); });
}

}  // namespace siphon
