#pragma once

#include <cstdint>

#include "vm/base/move_bytes.h"
#include "vm/base/result.h"
#include "vm/object/class.h"

namespace siphon {

class Thread;

/// In elements of `elementSize` bytes, if the array is one of bytes that holds wider ones.
inline bool holdsRange(const Array* array, int64_t from, int64_t length, int elementSize = 1) {
  return array != nullptr && (from | length) >= 0 && (from + length) * elementSize <= array->length();
}

/// System.arraycopy(), with all its checks. Collects only in order to throw.
Result<void> arrayCopy(Thread& thread, Object* from, int32_t fromIndex, Object* to, int32_t toIndex, int32_t length);

/// The same where no check fails and no element needs a store check; otherwise does nothing and returns false.
/// Needs no thread, so generated code may call it with no anchor.
[[gnu::always_inline]] inline bool tryArrayCopy(Object* from, int32_t fromIndex, Object* to, int32_t toIndex,
                                                int32_t length) {
  if (from == nullptr || to == nullptr) return false;
  const Class& type = *to->type();
  if (!type.isArray() || (from->type() != &type && !from->type()->isSubtypeOf(type))) return false;
  const auto* source = static_cast<const Array*>(from);
  const auto* target = static_cast<const Array*>(to);
  if (!holdsRange(source, fromIndex, length) || !holdsRange(target, toIndex, length)) return false;

  if (type.objectKind == ObjectKind::kObjectArray) {
    barrier::copy(target->data<Ref>() + toIndex, source->data<Ref>() + fromIndex, length);
  } else {
    auto bytes = [&](size_t elements) { return elements << type.elementShift; };
    moveBytes(target->data<uint8_t>() + bytes(toIndex), source->data<uint8_t>() + bytes(fromIndex), bytes(length));
  }
  return true;
}

}  // namespace siphon
