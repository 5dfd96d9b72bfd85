#pragma once

#include <span>
#include <string_view>

#include "vm/base/result.h"
#include "vm/object/class.h"
#include "vm/object/known.h"
#include "vm/thread/thread.h"

// Finding, defining, linking and initialising classes (JVMS 5.3 to 5.5). Names are in internal form, and those of
// array classes are descriptors.
namespace siphon {

/// The first step of the boot: the classes of mirrors, strings and primitive types, and their mirrors.
Result<void> loadCoreClasses(Thread& thread);

ClassLoader& bootLoader();
/// The VM's side of a java.lang.ClassLoader, made on first use. Null is the boot loader. Never collects.
ClassLoader& loaderOf(Object* javaLoader);
/// Null for the boot loader.
Object* javaLoaderOf(const ClassLoader& loader);
/// The boot or the platform loader.
bool isTrustedLoader(const ClassLoader& loader);

/// Has the loader load it. One that is not found is a NoClassDefFoundError caused by the ClassNotFoundException.
Result<Class*> loadClass(Thread& thread, ClassLoader& loader, std::string_view name);
/// As Class.forName() needs it: one that is not found is a ClassNotFoundException.
Result<Class*> findClass(Thread& thread, ClassLoader& loader, std::string_view name);
/// Null, with no exception, if the boot loader has no such class.
Result<Class*> findBootClassOrNull(Thread& thread, std::string_view name);
/// A class for which the loader has been recorded as initiating, or null. Safe for any running thread.
Class* findLoadedClass(ClassLoader& loader, std::string_view name);
Result<Class*> loadKnown(Thread& thread, KnownClass id);
/// For a field descriptor, or `V`.
Result<Class*> loadDescriptorClass(Thread& thread, ClassLoader& loader, std::string_view descriptor);
Result<Class*> arrayClassOf(Thread& thread, Class& component);

struct ClassDefinition {
  /// Outside the heap. Copied, unless they lie in the module image.
  std::span<const uint8_t> bytes;
  /// Empty takes the name in the bytes.
  std::string_view name;
  /// For -verbose:class.
  std::string_view source;
  Handle<> protectionDomain;
  /// The boot loader has found it by name. Threads may do so at the same time, and all get the first one's class.
  bool isFromBootPath = false;

  // As Lookup.defineClass() and defineHiddenClass() ask.
  Class* lookupClass = nullptr;
  Handle<> classData;
  bool isHidden = false;
  bool isNestmate = false;
  bool isStrong = false;
  bool hasVmAnnotations = false;
};

Result<Class*> defineClass(Thread& thread, ClassLoader& loader, const ClassDefinition& definition);

/// Verifies and prepares. A class has its vtable from here on.
Result<void> linkClass(Thread& thread, Class& type);
Result<void> initializeSlowly(Thread& thread, Class& type);
/// Also returns at once in the thread that is initialising the class.
inline Result<void> initializeClass(Thread& thread, Class& type) {
  return type.isInitialized() ? Result<void>() : initializeSlowly(thread, type);
}

/// Never an error of linkage: a class whose claim fails is its own host.
Result<Class*> nestHostOf(Thread& thread, Class& type);
/// The constant that names the host which the class claims, or 0.
uint16_t nestHostIndexOf(const Class& type);
bool inSameRuntimePackage(const Class& first, const Class& second);
/// Every class that has been defined and not unloaded, hidden and array classes too. `action` must not collect.
void forEachLoadedClass(FunctionRef<void(Class&)> action);

}  // namespace siphon
