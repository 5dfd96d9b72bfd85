#pragma once

#include <dlfcn.h>

#include <cstdint>

#include "vm/object/object.h"
#include "vm/runtime/array_copy.h"

#define SIPHON_AVX2 __attribute__((target("avx2,bmi,bmi2")))

// Routines are C functions that compiled code calls in place of a library method, with that method's arguments and no
// anchor. So none collects, blocks or throws. Like compiled code, they may use x86-64-v3.
namespace siphon::jit::routines {

/// Returned, with nothing done, for arguments that are left to the Java method. If it is the true result, the method
/// finds it again.
inline constexpr int32_t kRefused = INT32_MIN;

/// A function of a shared library, which is loaded only once code that wants it is hot: at start it would cost every
/// program. Null if the library is not installed; the Java method then stays.
template <typename Function>
Function* findInLibrary(const char* library, const char* name) {
  void* handle = dlopen(library, RTLD_LAZY);
  return reinterpret_cast<Function*>(handle != nullptr ? dlsym(handle, name) : nullptr);
}

/// `Library` is a struct of what findInLibrary() gives.
template <typename Library>
const Library& loaded() {
  static const Library library;
  return library;
}

}  // namespace siphon::jit::routines
