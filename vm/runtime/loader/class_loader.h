#pragma once

#include <cstdint>
#include <string>

#include "vm/object/metadata_unit.h"
#include "vm/runtime/loader/class_dictionary.h"

namespace siphon {

struct LoaderModules;

/// The VM's side of a class loader. It lives in its own unit, and goes with it. See loaderOf() in class_loading.h.
class ClassLoader {
 public:
  /// kReflection holds one accessor class that reflection has generated.
  enum class Role : uint8_t { kBoot, kPlatform, kApplication, kReflection, kUser };

  /// Null makes the boot loader.
  static ClassLoader& create(Object* javaLoader);

  MetadataUnit& unit() const { return *unit_; }
  Role role() const { return role_; }
  bool isBoot() const { return role_ == Role::kBoot; }
  /// The boot, platform or application loader.
  bool isBuiltIn() const { return role_ <= Role::kApplication; }
  /// The java.lang.ClassLoader; null for the boot loader.
  Handle<> javaHandle() const { return Handle<>(unit_->holder); }
  /// As error messages name it: `'bootstrap'`, `'app'`, `'name' @1b6d3586` or `com.example.Loader @1b6d3586`.
  /// For a running thread; never collects.
  std::string nameAndId() const;

  ClassDictionary dictionary;
  /// The module system's tables for this loader; null until it makes them.
  LoaderModules* modules = nullptr;

 private:
  MetadataUnit* unit_ = nullptr;
  Role role_ = Role::kBoot;
};

}  // namespace siphon
