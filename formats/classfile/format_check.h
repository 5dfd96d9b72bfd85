// Format checking (JVMS 4.8), with the messages that Java programs know from HotSpot.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "formats/classfile/class_file.h"

namespace siphon::classfile {

inline constexpr uint16_t kOldestMajorVersion = 45;
inline constexpr uint16_t kNewestMajorVersion = majorVersionOf(17);

struct FormatError {
  enum class Kind : uint8_t { kClassFormatError, kUnsupportedClassVersionError, kNoClassDefFoundError };

  Kind kind;
  std::string message;  ///< Modified UTF-8.
  /// How many interfaces are listed before the fault. HotSpot loads each as it reads it, so their errors come first.
  uint16_t interfacesBefore = 0;

  /// Such as "java/lang/ClassFormatError".
  std::string_view exceptionClass() const;
};

struct FormatOptions {
  /// The name under which the class was asked for, in internal form, if any. A class that has another is refused
  /// with "wrong name".
  std::string_view expectedName = {};
  bool enablePreview = false;
  /// Allows any character in class, field and method names, as HotSpot does where it does not verify.
  bool lenientNames = false;
  /// Whether a character outside ASCII may start a Java identifier, or else continue one. Asked only before Java 5.
  std::function<bool(char32_t character, bool isFirst)> isIdentifierCharacter = [](char32_t, bool) { return true; };
};

/// Takes the result of any parse, and reports a failed one too. Once this passes, every constant-pool reference
/// outside bytecode, stack maps and annotations has the right tag, and names and descriptors are well formed.
std::optional<FormatError> checkFormat(const ClassFile& file, const FormatOptions& options = {});

}  // namespace siphon::classfile
