#pragma once

#include <jni.h>

#include "vm/base/result.h"
#include "vm/object/mirror.h"
#include "vm/thread/thread.h"

/// Declares a function that the JDK's libraries import by name.
#define SIPHON_EXPORT extern "C" __attribute__((visibility("default")))

namespace siphon {

/// The newest version of JNI that the VM implements.
inline constexpr jint kJniVersion = JNI_VERSION_10;

template <typename T = Object>
Handle<T> handleOf(jobject reference) {
  return Handle<T>(reinterpret_cast<Ref*>(reference));
}

inline Class& classOf(jclass mirror) { return *classOfMirror(handleOf(mirror).get()); }

inline JNIEnv* jniEnvOf(Thread& thread) { return reinterpret_cast<JNIEnv*>(&thread.jniFunctions); }

/// For the few exported functions that are given no JNIEnv.
inline JNIEnv* currentJniEnv() { return jniEnvOf(*Thread::current()); }

/// Makes a thread that has called in from C code run, for as long as it exists. Enough for a function that cannot
/// throw.
class RunningScope {
 public:
  explicit RunningScope(JNIEnv* env) : thread(Thread::fromJniEnv(env)) { thread.resumeFromNative(); }
  RunningScope(const RunningScope&) = delete;
  ~RunningScope() { thread.leaveRunning(ThreadState::kInNative); }

  Thread& thread;
};

template <typename To = jobject>
To newLocalRef(Thread& thread, const Object* object) {
  return reinterpret_cast<To>(object != nullptr ? thread.handles.pushLocal(object) : nullptr);
}

namespace jni_detail {

/// C code does call in with an exception pending, though it should not. That one is set aside, and is pending again
/// afterwards unless there is a new one.
class EntryScope {
 public:
  explicit EntryScope(Thread& thread) : handles_(thread), thread_(thread) {
    if (thread.hasException()) [[unlikely]]
      earlier_ = thread.handle(thread.takeException());
  }
  EntryScope(const EntryScope&) = delete;
  ~EntryScope() {
    if (earlier_.slot() != nullptr && !thread_.hasException()) [[unlikely]]
      thread_.pendingException = *earlier_.slot();
  }

 private:
  HandleScope handles_;
  Thread& thread_;
  Handle<> earlier_;
};

template <typename To, typename T>
To toJni(Thread& thread, T value) {
  if constexpr (std::is_convertible_v<T, const Object*>) {
    return newLocalRef<To>(thread, value);
  } else if constexpr (std::is_same_v<T, Class*>) {
    return value != nullptr ? newLocalRef<To>(thread, value->mirror()) : nullptr;
  } else {
    return static_cast<To>(value);
  }
}

template <typename To, typename T>
To toJni(Thread& thread, Result<T> result) {
  if constexpr (!std::is_void_v<T>) return toJni<To>(thread, result.valueOrDefault());
}

}  // namespace jni_detail

/// The body of a JNI or JVM_* function: runs `body(thread)` in the running state and in a HandleScope of its own.
/// An Object* or Class* that it returns becomes a local reference of the caller. After an exception the result is zero.
///
///   return enterVm<jobject>(env, [&](Thread& thread) -> Result<Object*> { ... });
template <typename To = void, typename Body>
To enterVm(JNIEnv* env, Body body) {
  RunningScope running(env);
  auto scoped = [&] {
    jni_detail::EntryScope scope(running.thread);
    return body(running.thread);
  };
  if constexpr (std::is_void_v<To>) {
    static_cast<void>(scoped());
  } else {
    return jni_detail::toJni<To>(running.thread, scoped());
  }
}

}  // namespace siphon
