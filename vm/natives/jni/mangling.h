#pragma once

#include <string>
#include <string_view>

// The names of the C functions that implement native methods (JNI specification, "Resolving Native Method Names").
// A result is empty if a Java name cannot be told from an escape, as when a part of it starts with `1`.
namespace siphon {

/// `Java_java_lang_Object_wait`
std::string shortJniName(std::string_view className, std::string_view name);
/// `Java_java_lang_Object_wait__JI`
std::string longJniName(std::string_view className, std::string_view name, std::string_view descriptor);

}  // namespace siphon
