#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace siphon::launch {

/// Why an option was refused, as the user is told. Empty if it was not.
using Refusal = std::string;

/// Decimal or 0x, with an optional k, m, g or t.
std::optional<uint64_t> parseSize(std::string_view text);
/// Splits the text of JAVA_TOOL_OPTIONS at white space outside quotes. Nothing if a quote is left open.
std::optional<std::vector<std::string>> splitOptions(std::string_view text);

void warn(std::string_view message);

}  // namespace siphon::launch
