// Finding and defining classes for ClassLoader, Class.forName() and Lookup.
#include <algorithm>

#include "vm/natives/lang/class_natives.h"
#include "vm/object/java_string.h"
#include "vm/runtime/access.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/loader/class_loading.h"

namespace siphon {
namespace {

// The flags of Lookup.ClassDefiner.
constexpr int kNestmate = 1;
constexpr int kHidden = 2;
constexpr int kStrong = 4;
constexpr int kVmAnnotations = 8;

std::string_view textOrEmpty(const char* text) { return text != nullptr ? text : ""; }

ClassDefinition definitionOf(const char* name, const jbyte* bytes, jsize length, jobject protectionDomain) {
  ClassDefinition definition;
  definition.bytes = {reinterpret_cast<const uint8_t*>(bytes), static_cast<size_t>(std::max(length, 0))};
  definition.name = textOrEmpty(name);
  definition.protectionDomain = handleOf(protectionDomain);
  return definition;
}

}  // namespace

Result<Class*> initializeIf(Thread& thread, bool wanted, Result<Class*> found) {
  Class* type = SIPHON_TRY(found);
  if (wanted) SIPHON_TRY(initializeClass(thread, *type));
  return type;
}

SIPHON_EXPORT jclass JVM_FindClassFromBootLoader(JNIEnv* env, const char* name) {
  return enterVm<jclass>(env, [&](Thread& thread) { return findBootClassOrNull(thread, textOrEmpty(name)); });
}

SIPHON_EXPORT jclass JVM_FindClassFromCaller(JNIEnv* env, const char* name, jboolean initialize, jobject loader,
                                             jclass caller) {
  return enterVm<jclass>(env, [&](Thread& thread) -> Result<Class*> {
    ClassLoader& initiator = loaderOf(handleOf(loader).get());
    Class* type = SIPHON_TRY(findClass(thread, initiator, textOrEmpty(name)));
    if (caller != nullptr) SIPHON_TRY(checkPackageAccess(thread, classOf(caller), initiator, *type));
    return initializeIf(thread, initialize, type);
  });
}

SIPHON_EXPORT jclass JVM_FindLoadedClass(JNIEnv* env, jobject loader, jstring binaryName) {
  return enterVm<jclass>(env, [&](Thread&) {
    std::string name = handleOf<String>(binaryName)->toModifiedUtf8();
    std::replace(name.begin(), name.end(), '.', '/');
    return findLoadedClass(loaderOf(handleOf(loader).get()), name);
  });
}

SIPHON_EXPORT jclass JVM_DefineClassWithSource(JNIEnv* env, const char* name, jobject loader, const jbyte* bytes,
                                               jsize length, jobject protectionDomain, const char* source) {
  return enterVm<jclass>(env, [&](Thread& thread) {
    ClassDefinition definition = definitionOf(name, bytes, length, protectionDomain);
    definition.source = textOrEmpty(source);
    return defineClass(thread, loaderOf(handleOf(loader).get()), definition);
  });
}

/// Only java.lang.invoke calls it, which has checked that the flags fit together.
SIPHON_EXPORT jclass JVM_LookupDefineClass(JNIEnv* env, jclass lookup, const char* name, const jbyte* bytes,
                                           jsize length, jobject protectionDomain, jboolean initialize, int options,
                                           jobject classData) {
  return enterVm<jclass>(env, [&](Thread& thread) -> Result<Object*> {
    Class& lookupClass = classOf(lookup);
    const std::string source = lookupClass.externalName();
    ClassDefinition definition = definitionOf(name, bytes, length, protectionDomain);
    definition.source = source;
    definition.lookupClass = &lookupClass;
    definition.classData = handleOf(classData);
    definition.isHidden = (options & kHidden) != 0;
    definition.isNestmate = (options & kNestmate) != 0;
    definition.isStrong = (options & kStrong) != 0;
    definition.hasVmAnnotations = (options & kVmAnnotations) != 0;
    Class& type = *SIPHON_TRY(defineClass(thread, *lookupClass.loader(), definition));
    // Nothing else refers to a hidden class yet.
    Handle<> mirror = thread.handle(type.mirror());
    if (!inSameRuntimePackage(lookupClass, type)) {
      return throwNew(thread, KnownClass::kIllegalArgumentException,
                      "Lookup class and defined class are in different packages");
    }
    SIPHON_TRY(initialize ? initializeClass(thread, type) : linkClass(thread, type));
    return mirror.get();
  });
}

}  // namespace siphon
