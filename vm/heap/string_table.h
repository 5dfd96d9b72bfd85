#pragma once

#include <span>

#include "vm/object/java_string.h"

namespace siphon {

/// The interned strings, held weakly. For running threads; nothing here blocks or collects.
class StringTable {
 public:
  /// `value` is the content of the string's byte array. Text that fits Latin-1 is always in Latin-1.
  static String* find(std::span<const uint8_t> value, uint8_t coder);
  /// Returns the equal string that is there, or else adds this one.
  static String* intern(String* string);

  // For the collector. A dead string must still be as it was.

  static void sweepYoung(WeakVisitor visit);
  static void sweepAll(WeakVisitor visit);
};

}  // namespace siphon
