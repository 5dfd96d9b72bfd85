#pragma once

#include <string_view>

#include "launch/option_values.h"

namespace siphon::launch {

/// Applies what follows `-Xlog:`, which is `disable` or `selections[:output[:decorators[:options]]]`.
Refusal applyLogOption(std::string_view text);

}  // namespace siphon::launch
