#include "vm/object/java_string.h"

#include "formats/classfile/modified_utf8.h"

namespace siphon {

std::string String::toModifiedUtf8() const {
  const auto size = static_cast<size_t>(length());
  if (coder() == kLatin1) return classfile::toModifiedUtf8(std::span<const uint8_t>(value()->data<uint8_t>(), size));
  return classfile::toModifiedUtf8(std::u16string_view(value()->data<char16_t>(), size));
}

std::string String::toUtf8() const { return classfile::toStandardUtf8(toModifiedUtf8()); }

}  // namespace siphon
