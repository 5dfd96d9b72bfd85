#pragma once

#include <string_view>

#include "launch/option_values.h"

namespace siphon::launch {

/// Applies what follows `-Xlog:`, which is `disable`, `help` or `selections[:output[:decorators[:options]]]`.
Refusal applyLogOption(std::string_view text);
/// Applies what follows `-verbose:`.
void applyVerboseOption(std::string_view subject);
/// Applies -XX:+PrintGC, -XX:+PrintGCDetails and -Xloggc, which depend on each other. The path may be empty.
Refusal applyOldGcLogOptions(std::string_view path);

}  // namespace siphon::launch
