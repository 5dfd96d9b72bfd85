// The dynamic linker holds a lock while it runs a library's constructors, which may take long or call into the VM.
// So no thread calls it in the running state.
#include "vm/natives/libraries.h"

#include <dlfcn.h>

#include "formats/classfile/modified_utf8.h"
#include "vm/natives/jni_entry.h"
#include "vm/natives/natives.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/strings.h"
#include "vm/runtime/vm_options.h"

namespace siphon {
namespace {

constinit void* libjava = nullptr;

void* openJdkLibrary(std::string_view name) {
  return dlopen(fmt::format("{}/lib/lib{}.so", vmOptions().javaHome, name).c_str(), RTLD_LAZY);
}

}  // namespace

std::string openLibjava() {
  libjava = openJdkLibrary("java");
  return libjava != nullptr ? "" : fmt::format("Unable to load native library: {}", dlerror());
}

void* findInLibjava(Thread& thread, const char* symbol) {
  StateScope inNative(thread, ThreadState::kInNative);
  return dlsym(libjava, symbol);
}

void* findInJdkLibrary(Thread& thread, std::string_view name, const char* symbol) {
  StateScope inNative(thread, ThreadState::kInNative);
  void* library = openJdkLibrary(name);
  return library != nullptr ? dlsym(library, symbol) : nullptr;
}

Result<Object*> newPlatformString(Thread& thread, const std::string& text) {
  if (classfile::isAscii(text)) return SIPHON_TRY(newString(thread, text));
  HandleScope scope(thread);
  auto* decode = reinterpret_cast<jstring (*)(JNIEnv*, const char*)>(findInLibjava(thread, "JNU_NewStringPlatform"));
  jstring result = nullptr;
  {
    StateScope inNative(thread, ThreadState::kInNative);
    result = decode(jniEnvOf(thread), text.c_str());
  }
  if (thread.hasException()) return Thrown{};
  return handleOf(result).get();
}

SIPHON_EXPORT void* JVM_LoadLibrary(const char* path, jboolean throwOnFailure) {
  void* library = dlopen(path, RTLD_LAZY);
  if (library == nullptr && throwOnFailure) {
    const std::string message = fmt::format("{}: {}", path, dlerror());
    enterVm(currentJniEnv(),
            [&](Thread& thread) { return throwWithMessage(thread, KnownClass::kUnsatisfiedLinkError, message); });
  }
  return library;
}

SIPHON_EXPORT void JVM_UnloadLibrary(void* library) { dlclose(library); }

SIPHON_EXPORT void* JVM_FindLibraryEntry(void* library, const char* symbol) { return dlsym(library, symbol); }

SIPHON_EXPORT jboolean JVM_IsSupportedJNIVersion(jint version) { return isSupportedJniVersion(version); }

/// Makes libjimage count as linked into the VM, which has the one native method that it is loaded for as a builtin.
/// The real one would bring in the shared C++ runtime.
SIPHON_EXPORT jint JNI_OnLoad_jimage(JavaVM* /*vm*/, void* /*reserved*/) { return kJniVersion; }

}  // namespace siphon
