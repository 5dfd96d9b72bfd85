#include <cstdio>
#include <cstdlib>

#include "vm/base/print.h"
#include "vm/natives/jni/function_table.h"
#include "vm/natives/jni/native_call.h"
#include "vm/natives/natives.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/library_access.h"
#include "vm/runtime/reflection.h"
#include "vm/runtime/strings.h"
#include "vm/thread/monitor.h"
#include "vm/thread/stack_walker.h"

namespace siphon {
namespace {

// References.

/// Local references are bounded only by memory, but HotSpot refuses to promise more than this.
constexpr jint kMaxLocalCapacity = 65536;

Ref* slotOf(jobject reference) { return handleOf(reference).slot(); }

jint ensureLocalCapacity(JNIEnv* /*env*/, jint capacity) {
  return capacity >= 0 && capacity <= kMaxLocalCapacity ? JNI_OK : JNI_ERR;
}

jint pushFrame(JNIEnv* env, jint capacity) {
  if (ensureLocalCapacity(env, capacity) != JNI_OK) return JNI_ERR;
  const RunningScope running(env);
  pushLocalFrame(running.thread);
  return JNI_OK;
}

jobject popFrame(JNIEnv* env, jobject result) {
  const RunningScope running(env);
  const Object* kept = handleOf(result).get();
  popLocalFrame(running.thread);
  return newLocalRef(running.thread, kept);
}

jobject copyToLocal(JNIEnv* env, jobject reference) {
  const RunningScope running(env);
  return newLocalRef(running.thread, handleOf(reference).get());
}

void deleteLocal(JNIEnv* env, jobject reference) {
  if (reference == nullptr) return;
  const RunningScope running(env);
  running.thread.handles.release(slotOf(reference));
}

template <Ref* (*kAdd)(const Object*)>
jobject newGlobal(JNIEnv* env, jobject reference) {
  const RunningScope running(env);
  const Object* object = handleOf(reference).get();
  return object != nullptr ? reinterpret_cast<jobject>(kAdd(object)) : nullptr;
}

void deleteGlobal(JNIEnv* env, jobject reference) {
  if (reference == nullptr) return;
  const RunningScope running(env);
  GlobalHandles::release(slotOf(reference));
}

jobjectRefType getReferenceType(JNIEnv* env, jobject reference) {
  if (reference == nullptr) return JNIInvalidRefType;
  const RunningScope running(env);
  if (running.thread.handles.contains(slotOf(reference))) return JNILocalRefType;
  if (GlobalHandles::isStrong(slotOf(reference))) return JNIGlobalRefType;
  return GlobalHandles::isWeak(slotOf(reference)) ? JNIWeakGlobalRefType : JNIInvalidRefType;
}

// Objects.

jboolean isSameObject(JNIEnv* env, jobject first, jobject second) {
  const RunningScope running(env);
  return handleOf(first).get() == handleOf(second).get();
}

jobject allocObject(JNIEnv* env, jclass type) {
  return enterVm<jobject>(env, [&](Thread& thread) { return allocateReflectively(thread, classOf(type)); });
}

jclass getObjectClass(JNIEnv* env, jobject object) {
  const RunningScope running(env);
  return newLocalRef<jclass>(running.thread, handleOf(object)->type()->mirror());
}

jboolean isInstanceOf(JNIEnv* env, jobject object, jclass type) {
  const RunningScope running(env);
  return handleOf(object).isNull() || isInstance(handleOf(object).get(), classOf(type));
}

jint enterMonitor(JNIEnv* env, jobject object) {
  const bool entered = enterVm<bool>(env, [&](Thread& thread) -> Result<bool> {
    if (handleOf(object).isNull()) return throwNullPointer(thread);
    monitorEnter(thread, handleOf(object));
    return true;
  });
  return entered ? JNI_OK : JNI_ERR;
}

jint exitMonitor(JNIEnv* env, jobject object) {
  const bool exited = enterVm<bool>(env, [&](Thread& thread) -> Result<bool> {
    if (handleOf(object).isNull()) return throwNullPointer(thread);
    if (!monitorExit(thread, handleOf(object).get())) return throwNotOwner(thread);
    return true;
  });
  return exited ? JNI_OK : JNI_ERR;
}

// Exceptions.

jint throwGiven(JNIEnv* env, jthrowable exception) {
  enterVm(env, [&](Thread& thread) {
    return handleOf(exception).isNull() ? throwNullPointer(thread) : throwObject(thread, handleOf(exception).get());
  });
  return JNI_OK;
}

jint throwConstructed(JNIEnv* env, jclass type, const char* message) {
  enterVm(env, [&](Thread& thread) -> Result<void> {
    if (message == nullptr) return throwObject(thread, SIPHON_TRY(construct(thread, classOf(type), "()V")));
    Handle<> text = thread.handle(SIPHON_TRY(newString(thread, std::string_view(message))));
    return throwObject(thread, SIPHON_TRY(construct(thread, classOf(type), "(Ljava/lang/String;)V", {text})));
  });
  return JNI_OK;
}

/// A collection that moves the exception meanwhile does not change the answer, so the thread need not run.
jboolean exceptionCheck(JNIEnv* env) { return Thread::fromJniEnv(env).hasException(); }

jthrowable exceptionOccurred(JNIEnv* env) {
  if (!exceptionCheck(env)) return nullptr;
  const RunningScope running(env);
  return newLocalRef<jthrowable>(running.thread, running.thread.pendingException.get());
}

void exceptionClear(JNIEnv* env) {
  const RunningScope running(env);
  running.thread.takeException();
}

void exceptionDescribe(JNIEnv* env) {
  if (!exceptionCheck(env)) return;
  const RunningScope running(env);
  Thread& thread = running.thread;
  HandleScope scope(thread);
  Handle<> exception = thread.handle(thread.takeException());
  const std::string name = thread.javaThread.get()->getObject<String>(offsets.Thread_name)->toUtf8();
  printTo(stderr, "Exception in thread \"{}\" ", name);
  if (!callVirtual(thread, exception, "printStackTrace", "()V").ok()) thread.takeException();
}

[[noreturn]] void fatalInNative(JNIEnv* env, const char* message) {
  const RunningScope running(env);
  printTo(stdout, "FATAL ERROR in native method: {}\n", message);
  forEachJavaFrame(running.thread, [](const JavaFrame& frame) {
    const Method& method = *frame.method;
    const std::string place = method.isNative()
                                  ? "Native Method"
                                  : fmt::format("{}:{}", method.holder->sourceFile(), method.lineNumber(frame.bci));
    printTo(stdout, "\tat {}.{}({})\n", method.holder->externalName(), method.name(), place);
    return true;
  });
  std::fflush(stdout);
  std::abort();
}

// Direct buffers.

constinit LibraryClass directByteBuffer("java/nio/DirectByteBuffer");
constinit LibraryClass directBuffer("sun/nio/ch/DirectBuffer");
constinit LibraryField bufferAddress("java/nio/Buffer", "address");
constinit LibraryField bufferCapacity("java/nio/Buffer", "capacity");

bool isDirectBuffer(Thread& thread, jobject buffer) {
  const Class* type = directBuffer.load(thread).valueOrDefault();
  return type != nullptr && isInstance(handleOf(buffer).get(), *type);
}

jobject wrapMemory(JNIEnv* env, void* address, jlong capacity) {
  return enterVm<jobject>(env, [&](Thread& thread) { return newDirectBuffer(thread, address, capacity); });
}

void* getBufferAddress(JNIEnv* env, jobject buffer) {
  return enterVm<void*>(env, [&](Thread& thread) {
    return isDirectBuffer(thread, buffer) ? bufferAddress.get<void*>(handleOf(buffer).get()) : nullptr;
  });
}

jlong getBufferCapacity(JNIEnv* env, jobject buffer) {
  return enterVm<jlong>(env, [&](Thread& thread) {
    return isDirectBuffer(thread, buffer) ? bufferCapacity.get<int32_t>(handleOf(buffer).get()) : -1;
  });
}

}  // namespace

Result<Object*> newDirectBuffer(Thread& thread, const void* address, int64_t capacity) {
  if (!fitsInt32(capacity)) {
    return throwNew(thread, KnownClass::kIllegalArgumentException, "capacity {} does not fit in an int", capacity);
  }
  Class* type = SIPHON_TRY(directByteBuffer.load(thread));
  return construct(thread, *type, "(JI)V", {reinterpret_cast<int64_t>(address), static_cast<int32_t>(capacity)});
}

void addObjectFunctions(JniTable& table) {
  table.GetVersion = [](JNIEnv*) { return kJniVersion; };
  table.GetJavaVM = [](JNIEnv*, JavaVM** vm) {
    *vm = javaVm();
    return JNI_OK;
  };

  table.EnsureLocalCapacity = ensureLocalCapacity;
  table.PushLocalFrame = pushFrame;
  table.PopLocalFrame = popFrame;
  table.NewLocalRef = copyToLocal;
  table.DeleteLocalRef = deleteLocal;
  table.NewGlobalRef = newGlobal<GlobalHandles::addStrong>;
  table.NewWeakGlobalRef = newGlobal<GlobalHandles::addWeak>;
  table.DeleteGlobalRef = deleteGlobal;
  table.DeleteWeakGlobalRef = deleteGlobal;
  table.GetObjectRefType = getReferenceType;

  table.IsSameObject = isSameObject;
  table.AllocObject = allocObject;
  table.GetObjectClass = getObjectClass;
  table.IsInstanceOf = isInstanceOf;
  table.MonitorEnter = enterMonitor;
  table.MonitorExit = exitMonitor;

  table.Throw = throwGiven;
  table.ThrowNew = throwConstructed;
  table.ExceptionCheck = exceptionCheck;
  table.ExceptionOccurred = exceptionOccurred;
  table.ExceptionClear = exceptionClear;
  table.ExceptionDescribe = exceptionDescribe;
  table.FatalError = fatalInNative;

  table.NewDirectByteBuffer = wrapMemory;
  table.GetDirectBufferAddress = getBufferAddress;
  table.GetDirectBufferCapacity = getBufferCapacity;
}

}  // namespace siphon
