// What the lower layers leave for the crash report.
#pragma once

#include <string_view>

namespace siphon {

struct Method;

/// What this thread gave as its reason to abort.
inline constinit thread_local std::string_view fatalMessage;
inline constinit thread_local const Method* methodBeingCompiled = nullptr;

}  // namespace siphon
