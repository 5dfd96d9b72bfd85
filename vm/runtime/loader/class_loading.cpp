// Finding classes by name (JVMS 5.3). The VM takes no lock of its own while a loader works: the library's
// parallel-capable loaders lock each name, and the others are locked whole, as HotSpot does.
#include "vm/runtime/loader/class_loading.h"

#include "vm/object/mirror.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/loader/boot_class_path.h"
#include "vm/runtime/loader/class_table.h"
#include "vm/runtime/loader/known_classes.h"
#include "vm/runtime/loader/loader_lock.h"
#include "vm/runtime/loader/prepared_class.h"
#include "vm/runtime/modules/modules.h"
#include "vm/runtime/strings.h"

namespace siphon {
namespace {

Result<Class*> loadOrNull(Thread& thread, ClassLoader& loader, std::string_view name);

Result<Class*> defineBootClassOrNull(Thread& thread, std::string_view name) {
  std::vector<uint8_t> buffer;
  const std::optional<BootClassFile> file = readBootClass(name, buffer);
  if (!file) return nullptr;
  ClassDefinition definition;
  definition.bytes = file->bytes;
  definition.name = name;
  definition.source = file->path;
  definition.isFromBootPath = true;
  return defineClass(thread, bootLoader(), definition, file->prepared);
}

Result<Class*> callLoadClass(Thread& thread, ClassLoader& loader, std::string_view name) {
  const LoaderLock lock(thread, loader);
  if (Class* loaded = loader.dictionary.find(name)) return loaded;
  const Handle<> binaryName = thread.handle(SIPHON_TRY(newString(thread, classfile::dottedName(name))));
  static Method& method =
      *known(KnownClass::kClassLoader)->findMethod("loadClass", "(Ljava/lang/String;)Ljava/lang/Class;");
  const Argument arguments[] = {loader.javaHandle(), binaryName};
  const Handle<> mirror = thread.handle(SIPHON_TRY(callVirtual(thread, method, arguments)).asObject());
  Class* type = mirror.isNull() ? nullptr : classOfMirror(mirror.get());
  return type != nullptr && type->name == name && !type->isPrimitive && !type->isHidden ? type : nullptr;
}

Result<Class*> askLoader(Thread& thread, ClassLoader& loader, std::string_view name) {
  if (loader.role() == ClassLoader::Role::kReflection) {
    return loadOrNull(thread, loaderOf(loader.javaHandle()->getObject(offsets.ClassLoader_parent)), name);
  }
  if (leavesToBootLoader(loader, name)) {
    if (Class* type = SIPHON_TRY(findBootClassOrNull(thread, name))) return type;
  }
  return callLoadClass(thread, loader, name);
}

Result<Class*> loadArrayOrNull(Thread& thread, ClassLoader& loader, std::string_view name) {
  if (!classfile::isValidFieldDescriptor(name)) return nullptr;
  const size_t dimensions = name.find_first_not_of('[');
  const std::string_view element = name.substr(dimensions);
  Class* type = element.front() == 'L' ? SIPHON_TRY(loadOrNull(thread, loader, classfile::classNameOf(element)))
                                       : &primitiveClass(classfile::basicTypeOf(element));
  for (size_t i = 0; type != nullptr && i < dimensions; i++) type = SIPHON_TRY(arrayClassOf(thread, *type));
  return type;
}

/// A loader that has no such class may return null, or throw.
Result<Class*> loadOrNull(Thread& thread, ClassLoader& loader, std::string_view name) {
  if (Class* loaded = loader.dictionary.find(name)) return loaded;
  const HandleScope scope(thread);
  thread.handle(javaLoaderOf(loader));
  if (name.starts_with('[')) return loadArrayOrNull(thread, loader, name);
  if (loader.isBoot()) return defineBootClassOrNull(thread, name);
  Class* type = SIPHON_TRY(askLoader(thread, loader, name));
  return type != nullptr ? recordInitiatingLoader(thread, loader, *type) : nullptr;
}

}  // namespace

bool leavesToBootLoader(const ClassLoader& loader, std::string_view name) {
  return loader.isBuiltIn() && bootModuleOfPackage(classfile::packageOf(name)) != nullptr;
}

Result<Class*> loadClass(Thread& thread, ClassLoader& loader, std::string_view name) {
  const Result<Class*> loaded = loadOrNull(thread, loader, name);
  if (loaded.valueOrDefault() != nullptr) return loaded;
  if (!loaded.ok() && !pendingExceptionIs(thread, KnownClass::kClassNotFoundException)) return Thrown{};
  const HandleScope scope(thread);
  return throwWithMessage(thread, KnownClass::kNoClassDefFoundError, name, thread.handle(thread.takeException()));
}

Result<Class*> findClass(Thread& thread, ClassLoader& loader, std::string_view name) {
  if (Class* type = SIPHON_TRY(loadOrNull(thread, loader, name))) return type;
  return throwWithMessage(thread, KnownClass::kClassNotFoundException, name);
}

Result<Class*> findBootClassOrNull(Thread& thread, std::string_view name) {
  return loadOrNull(thread, bootLoader(), name);
}

Class* findLoadedClass(ClassLoader& loader, std::string_view name) {
  if (!name.starts_with('[')) return loader.dictionary.find(name);
  if (!classfile::isValidFieldDescriptor(name)) return nullptr;
  const std::string_view component = name.substr(1);
  const BasicType basicType = classfile::basicTypeOf(component);
  const Class* type = basicType == BasicType::kReference ? findLoadedClass(loader, classfile::classNameOf(component))
                                                         : &primitiveClass(basicType);
  return type != nullptr ? type->arrayClass.get() : nullptr;
}

Result<Class*> loadKnown(Thread& thread, KnownClass id) {
  if (Class* type = known(id)) return type;
  Class* type = SIPHON_TRY(findBootClassOrNull(thread, knownClassName(id)));
  if (type == nullptr) fatal("the class library has no {}", knownClassName(id));
  // Another thread may have defined it, and not have come to this step yet.
  noteIfKnown(*type);
  return type;
}

Result<Class*> loadDescriptorClass(Thread& thread, ClassLoader& loader, std::string_view descriptor) {
  const BasicType type = classfile::basicTypeOf(descriptor);
  if (type != BasicType::kReference) return &primitiveClass(type);
  return loadClass(thread, loader, classfile::classNameOf(descriptor));
}

bool inSameRuntimePackage(const Class& first, const Class& second) { return first.package == second.package; }

void forEachLoadedClass(FunctionRef<void(Class&)> action) {
  MetadataUnit::forEach([&](const MetadataUnit& unit) { unit.forEachClass(action); });
}

}  // namespace siphon
