// Services that the JDK's C code takes from the VM, and that have nothing to do with Java.
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <mutex>

#include "vm/natives/jni_entry.h"

namespace siphon {

/// Unlike vsnprintf, gives -1 if the text does not fit.
SIPHON_EXPORT int jio_vsnprintf(char* out, size_t capacity, const char* format, va_list arguments) {
  if (static_cast<intptr_t>(capacity) <= 0) return -1;
  const int length = std::vsnprintf(out, capacity, format, arguments);
  return length >= 0 && static_cast<size_t>(length) < capacity ? length : -1;
}

SIPHON_EXPORT int jio_snprintf(char* out, size_t capacity, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = jio_vsnprintf(out, capacity, format, arguments);
  va_end(arguments);
  return length;
}

SIPHON_EXPORT int jio_vfprintf(FILE* file, const char* format, va_list arguments) {
  return std::vfprintf(file, format, arguments);
}

SIPHON_EXPORT int jio_fprintf(FILE* file, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = std::vfprintf(file, format, arguments);
  va_end(arguments);
  return length;
}

/// A path needs no conversion on Linux.
SIPHON_EXPORT char* JVM_NativePath(char* path) { return path; }

// Raw monitors are taken in the native state, so waiting for one holds up no safepoint.

SIPHON_EXPORT std::mutex* JVM_RawMonitorCreate() { return new std::mutex(); }

SIPHON_EXPORT void JVM_RawMonitorDestroy(std::mutex* monitor) { delete monitor; }

SIPHON_EXPORT jint JVM_RawMonitorEnter(std::mutex* monitor) {
  monitor->lock();
  return 0;
}

SIPHON_EXPORT void JVM_RawMonitorExit(std::mutex* monitor) { monitor->unlock(); }

}  // namespace siphon
