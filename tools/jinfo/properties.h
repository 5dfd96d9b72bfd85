#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace siphon::tools {

/// The keys and values, in UTF-8, of what java.util.Properties.store writes.
std::vector<std::pair<std::string, std::string>> parseStoredProperties(std::string_view text);

}  // namespace siphon::tools
