#include "vm/runtime/loader/class_loader.h"

#include <mutex>

#include "vm/base/flags.h"
#include "vm/object/java_string.h"
#include "vm/runtime/loader/class_loading.h"

namespace siphon {
namespace {

ClassLoader::Role roleOf(const Object* javaLoader) {
  using Role = ClassLoader::Role;
  if (javaLoader == nullptr) return Role::kBoot;
  const Class& type = *javaLoader->type();
  if (!type.loader()->isBoot()) return Role::kUser;
  if (type.name == "jdk/internal/loader/ClassLoaders$PlatformClassLoader") return Role::kPlatform;
  if (type.name == "jdk/internal/loader/ClassLoaders$AppClassLoader") return Role::kApplication;
  return type.name == "jdk/internal/reflect/DelegatingClassLoader" ? Role::kReflection : Role::kUser;
}

constinit std::mutex creationMutex;

}  // namespace

ClassLoader& ClassLoader::create(Object* javaLoader) {
  const Role role = roleOf(javaLoader);
  MetadataUnit& unit = *MetadataUnit::create(nullptr, role <= Role::kApplication || !flags.ClassUnloading);
  ClassLoader& loader = *unit.make<ClassLoader>();
  loader.unit_ = &unit;
  loader.role_ = role;
  unit.setLoader(loader);
  if (javaLoader != nullptr) unit.holder = unit.addRoot(javaLoader);
  return loader;
}

std::string ClassLoader::nameAndId() const {
  if (isBoot()) return "'bootstrap'";
  // A loader that is still being constructed has none.
  const auto* text = javaHandle()->getObject<String>(offsets.ClassLoader_nameAndId);
  return text != nullptr ? text->toModifiedUtf8() : javaHandle()->type()->externalName();
}

ClassLoader& bootLoader() {
  static ClassLoader& loader = ClassLoader::create(nullptr);
  return loader;
}

ClassLoader& loaderOf(Object* javaLoader) {
  if (javaLoader == nullptr) return bootLoader();
  const std::atomic_ref unit(*javaLoader->addressAt<MetadataUnit*>(offsets.ClassLoader_vmUnit));
  if (unit.load(std::memory_order_acquire) == nullptr) {
    const std::lock_guard lock(creationMutex);
    if (unit.load() == nullptr) unit.store(&ClassLoader::create(javaLoader).unit());
  }
  return *unit.load(std::memory_order_acquire)->loader();
}

Object* javaLoaderOf(const ClassLoader& loader) { return loader.javaHandle().get(); }

bool isTrustedLoader(const ClassLoader& loader) {
  return loader.isBoot() || loader.role() == ClassLoader::Role::kPlatform;
}

}  // namespace siphon
