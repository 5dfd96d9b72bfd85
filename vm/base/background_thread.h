#pragma once

#include <pthread.h>

#include <cstddef>

namespace siphon {

/// A thread that the VM does not wait for. Returns whether it has started.
/// The default stack is enough to run Java code on.
inline bool startBackgroundThread(void* (*body)(void*), void* argument, size_t stackSize = size_t{1} << 20) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, stackSize);
  pthread_t thread{};
  const bool started = pthread_create(&thread, &attributes, body, argument) == 0;
  pthread_attr_destroy(&attributes);
  return started;
}

}  // namespace siphon
