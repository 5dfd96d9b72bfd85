#pragma once

#include "vm/natives/jni_entry.h"

// What the JNI functions share with the natives of Class and ClassLoader.
namespace siphon {

/// As Class.getSuperclass() has it: null for an interface.
inline Class* visibleSuperclass(const Class& type) { return type.isInterface() ? nullptr : type.super.get(); }

inline bool isAssignable(const Class& from, const Class& to) {
  return &from == &to || (!from.isPrimitive && !to.isPrimitive && from.isSubtypeOf(to));
}

/// Passes on the outcome of a search for a class, which it initialises if that is wanted.
Result<Class*> initializeIf(Thread& thread, bool wanted, Result<Class*> found);

SIPHON_EXPORT jclass JVM_DefineClassWithSource(JNIEnv* env, const char* name, jobject loader, const jbyte* bytes,
                                               jsize length, jobject protectionDomain, const char* source);

}  // namespace siphon
