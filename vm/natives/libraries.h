#pragma once

#include <string>
#include <string_view>

#include "vm/base/result.h"
#include "vm/thread/thread.h"

// The JDK's own shared libraries. For running threads; objects may move in each call that takes one.
namespace siphon {

/// Returns HotSpot's message if that fails, or else nothing.
std::string openLibjava();
void* findInLibjava(Thread& thread, const char* symbol);
/// Opens `lib/lib<name>.so` of the Java home for good. Null if it or the symbol is missing.
void* findInJdkLibrary(Thread& thread, std::string_view name, const char* symbol);

/// Decodes text from the command line or the environment, as libjava does with file names.
Result<Object*> newPlatformString(Thread& thread, const std::string& text);

}  // namespace siphon
