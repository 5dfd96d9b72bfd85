// Turns a generic signature (JVMS 4.7.9.1), or a descriptor, which is a plain case of one, into Java's notation.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace siphon::tools::javap {

/// Class names keep their slashes.
struct Signature {
  std::string typeParameters;  ///< Such as "<K, V extends K>", or empty.
  std::vector<std::string> parameters;
  /// Never empty. A field's type; a class's superclass and interfaces; a method's result and exceptions.
  std::vector<std::string> types;
};

inline constexpr std::string_view kObject = "java/lang/Object";

/// Nothing if it is malformed. A type parameter's bound of Object is left out unless `showObjectBounds`.
std::optional<Signature> parseSignature(std::string_view text, bool showObjectBounds);

}  // namespace siphon::tools::javap
