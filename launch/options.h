#pragma once

#include <jni.h>

#include "launch/option_values.h"

namespace siphon::launch {

/// Fills in `flags` and vmOptions() from JAVA_TOOL_OPTIONS, then the caller's options, then _JAVA_OPTIONS.
Refusal readOptions(const JavaVMInitArgs& arguments);

}  // namespace siphon::launch
