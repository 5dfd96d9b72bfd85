#pragma once

#include <span>
#include <string_view>

#include "vm/runtime/loader/class_loader.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/loader/class_outline.h"

namespace siphon {

/// A class of the JDK's module image with all the work done that depends on its own bytes alone. It says nothing about
/// other classes and is never written, so it can lie in a read-only file; a Class made from it points into it.
struct PreparedClass {
  ClassOutline outline;
  /// As readMembers() makes them, but with no holder and no entry.
  std::span<const Field> fields;
  std::span<const Method> methods;
  MemberIndex fieldIndex;
  MemberIndex methodIndex;

  std::string_view module;
  /// Where the bytes of which it has a copy start in the module image.
  size_t moduleImageOffset;
  /// The loader that it was prepared for, which decides the annotations that count.
  ClassLoader::Role role;
};

using PreparedClassFinder = const PreparedClass* (*)(std::string_view name);
/// Finds none until the image layer has set it, while the VM starts. Safe for any thread.
inline constinit PreparedClassFinder findPreparedClass = [](std::string_view) -> const PreparedClass* { return {}; };

/// `loaded` has its bytes in the module image. All that the result points to is in memory from `allocate`, which is
/// 8-aligned and below 4 GB.
PreparedClass prepareClass(const Class& loaded, FunctionRef<void*(size_t)> allocate);

/// In place of readMembers().
void copyMembers(Class& type, const PreparedClass& prepared);

/// As defineClass(), for a caller that has looked for the prepared form of `definition.bytes`. Null if there is none.
Result<Class*> defineClass(Thread& thread, ClassLoader& loader, const ClassDefinition& definition,
                           const PreparedClass* prepared);

}  // namespace siphon
