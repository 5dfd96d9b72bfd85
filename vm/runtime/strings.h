#pragma once

#include <string_view>

#include "vm/base/result.h"
#include "vm/object/java_string.h"
#include "vm/thread/thread.h"

namespace siphon {

/// From modified or standard UTF-8 outside the heap.
Result<String*> newString(Thread& thread, std::string_view utf8);
Result<String*> newString(Thread& thread, std::u16string_view utf16);
Result<String*> internString(Thread& thread, std::string_view utf8);
/// Null if no such string has been interned. Allocates nothing.
String* findInternedString(std::string_view utf8);

}  // namespace siphon
