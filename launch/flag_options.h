#pragma once

#include <cstdint>
#include <string_view>

#include "launch/option_values.h"

namespace siphon::launch {

/// Applies what follows `-XX:`.
Refusal applyFlagOption(std::string_view text, bool ignoreUnrecognized);
/// For the options that stand for a flag of the table, such as -Xmx. False if the value is out of its range.
bool setFlag(std::string_view name, int64_t value);

}  // namespace siphon::launch
