#pragma once

#include <pthread.h>

#include <cstddef>

namespace siphon {

/// A thread that the VM neither waits for nor stops at safepoints. Returns whether it has started.
inline bool startBackgroundThread(void* (*body)(void*), void* argument) {
  constexpr size_t kStackSize = size_t{1} << 20;  // A command may run Java code on it.
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, kStackSize);
  pthread_t thread{};
  const bool started = pthread_create(&thread, &attributes, body, argument) == 0;
  pthread_attr_destroy(&attributes);
  return started;
}

}  // namespace siphon
