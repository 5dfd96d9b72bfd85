#pragma once

#include <string>

#include "vm/object/known.h"
#include "vm/object/object.h"

namespace siphon {

/// Reads a java.lang.String. runtime/strings.h makes them.
class String : public Object {
 public:
  static constexpr uint8_t kLatin1 = 0;
  static constexpr uint8_t kUtf16 = 1;

  Array* value() const { return getObject<Array>(offsets.String_value); }
  uint8_t coder() const { return get<uint8_t>(offsets.String_coder); }
  int32_t length() const { return value()->length() >> coder(); }
  char16_t charAt(int32_t index) const {
    return coder() == kLatin1 ? value()->data<uint8_t>()[index] : value()->data<char16_t>()[index];
  }

  /// The form of names in class files and JNI.
  std::string toModifiedUtf8() const;
  /// For people and files.
  std::string toUtf8() const;
};

}  // namespace siphon
