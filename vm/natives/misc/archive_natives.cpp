// jdk.internal.misc.CDS. The JDK image supplies the module graph. It has no lambda classes or forms, and those are all
// that the library asks for when it is told that sharing is enabled.
#include "vm/image/image.h"
#include "vm/natives/jni_entry.h"
#include "vm/runtime/exceptions.h"

namespace siphon {
namespace {

void throwUnsupported(JNIEnv* env) {
  enterVm(env, [](Thread& thread) {
    return throwNew(thread, KnownClass::kUnsupportedOperationException,
                    "Siphon does not write HotSpot's class data archives");
  });
}

}  // namespace

SIPHON_EXPORT jboolean JVM_IsSharingEnabled(JNIEnv* /*env*/) { return JNI_FALSE; }
SIPHON_EXPORT jboolean JVM_IsCDSDumpingEnabled(JNIEnv* /*env*/) { return JNI_FALSE; }
SIPHON_EXPORT jboolean JVM_IsDumpingClassList(JNIEnv* /*env*/) { return JNI_FALSE; }
/// 0 has the library choose its own.
SIPHON_EXPORT jlong JVM_GetRandomSeedForDumping() { return 0; }

SIPHON_EXPORT void JVM_InitializeFromArchive(JNIEnv* env, jclass type) {
  enterVm(env, [&](Thread& thread) { return image::initializeFromArchive(thread, classOf(type)); });
}

SIPHON_EXPORT void JVM_DefineArchivedModules(JNIEnv* env, jobject /*platformLoader*/, jobject /*systemLoader*/) {
  enterVm(env, image::defineArchivedModules);
}

// The library calls these only after one of the answers above was yes. Their other parameters are left out.

SIPHON_EXPORT void JVM_DumpClassListToFile(JNIEnv* env) { throwUnsupported(env); }
SIPHON_EXPORT void JVM_DumpDynamicArchive(JNIEnv* env) { throwUnsupported(env); }
SIPHON_EXPORT void JVM_LogLambdaFormInvoker(JNIEnv* env) { throwUnsupported(env); }
SIPHON_EXPORT void JVM_RegisterLambdaProxyClassForArchiving(JNIEnv* env) { throwUnsupported(env); }

SIPHON_EXPORT jclass JVM_LookupLambdaProxyClassFromArchive(JNIEnv* env) {
  throwUnsupported(env);
  return nullptr;
}

}  // namespace siphon
