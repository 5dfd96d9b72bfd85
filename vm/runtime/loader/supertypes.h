#pragma once

#include <vector>

#include "vm/base/result.h"
#include "vm/object/class.h"
#include "vm/runtime/loader/class_outline.h"
#include "vm/thread/thread.h"

namespace siphon {

struct Supertypes {
  /// Null for java.lang.Object.
  Class* super = nullptr;
  std::vector<Compact<Class>> interfaces;
};

/// Loads the direct supertypes of a class that is being defined (JVMS 5.3.5).
/// `draft` has its name, flags, unit and package, and gets its `super`.
Result<Supertypes> loadSupertypes(Thread& thread, Class& draft, const ClassOutline& outline);
/// Checks that it may have them: that they are accessible, and neither final nor sealed against it.
Result<void> checkSupertypes(Thread& thread, const Class& draft, const Supertypes& supertypes);

}  // namespace siphon
