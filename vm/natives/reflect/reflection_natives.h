#pragma once

#include "vm/natives/native_table.h"
#include "vm/runtime/boxing.h"

namespace siphon {

/// Widens a value that reflection passes on, or throws IllegalArgumentException.
Result<Value> widenArgument(Thread& thread, TypedValue from, BasicType to);
/// The same for a box.
Result<Value> unboxArgument(Thread& thread, const Object* box, BasicType to);

/// The builtins of java.lang.reflect.Array.
std::span<const BuiltinNative> reflectArrayNatives();

}  // namespace siphon
