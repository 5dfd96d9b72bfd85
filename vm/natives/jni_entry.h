#pragma once

#include <jni.h>

#include "vm/base/result.h"
#include "vm/object/mirror.h"
#include "vm/thread/thread.h"

/// Declares a function that the JDK's libraries import by name.
#define SIPHON_EXPORT extern "C" __attribute__((visibility("default")))

namespace siphon {

template <typename T = Object>
Handle<T> handleOf(jobject reference) {
  return Handle<T>(reinterpret_cast<Ref*>(reference));
}

inline Class& classOf(jclass mirror) { return *classOfMirror(handleOf(mirror).get()); }

inline JNIEnv* jniEnvOf(Thread& thread) { return reinterpret_cast<JNIEnv*>(&thread.jniFunctions); }

namespace jni_detail {

template <typename To, typename T>
To toJni(Thread& thread, T value) {
  if constexpr (std::is_convertible_v<T, const Object*>) {
    const Object* object = value;
    return reinterpret_cast<To>(object != nullptr ? thread.handles.pushLocal(object) : nullptr);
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
/// An Object* that it returns becomes a local reference of the caller. After an exception the result is zero.
///
///   return enterVm<jobject>(env, [&](Thread& thread) -> Result<Object*> { ... });
template <typename To = void, typename Body>
To enterVm(JNIEnv* env, Body body) {
  struct Running {
    explicit Running(Thread& entered) : thread(entered) { thread.resumeRunning(); }
    ~Running() { thread.leaveRunning(ThreadState::kInNative); }
    Thread& thread;
  } running(Thread::fromJniEnv(env));
  auto scoped = [&] {
    HandleScope scope(running.thread);
    return body(running.thread);
  };
  if constexpr (std::is_void_v<To>) {
    static_cast<void>(scoped());
  } else {
    return jni_detail::toJni<To>(running.thread, scoped());
  }
}

}  // namespace siphon
