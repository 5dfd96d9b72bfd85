#pragma once

#include <optional>

#include "vm/base/result.h"
#include "vm/object/known.h"
#include "vm/thread/thread.h"

namespace siphon {

struct TypedValue {
  BasicType type = BasicType::kInvalid;
  Value value;
};

/// For a primitive type.
KnownClass boxClassOf(BasicType type);
/// kInvalid for a class that is no box.
BasicType unboxedTypeOf(const Class& type);

/// A new Integer, Long and so on, never one from the library's caches. A reference is itself, and void is null.
Result<Object*> box(Thread& thread, BasicType type, Value value);
/// The type is kInvalid for null, and for an object that is no box.
TypedValue unbox(const Object* object);
/// Identity or a widening primitive conversion (JLS 5.1.2); nothing if there is none between these types.
std::optional<Value> widen(TypedValue from, BasicType to);

}  // namespace siphon
