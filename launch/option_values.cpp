#include "launch/option_values.h"

#include <fmt/core.h>

#include <cctype>
#include <charconv>

#include "launch/system_properties.h"
#include "vm/base/flags.h"
#include "vm/base/print.h"
#include "vm/base/text.h"

namespace siphon::launch {

std::optional<uint64_t> parseSize(std::string_view text) {
  const int base = takePrefix(text, "0x") || takePrefix(text, "0X") ? 16 : 10;
  uint64_t value = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), value, base);
  if (error != std::errc() || text.end() - rest > 1) return std::nullopt;
  if (rest == text.end()) return value;
  const size_t unit = std::string_view("kmgtKMGT").find(*rest);
  if (unit == std::string_view::npos) return std::nullopt;
  const size_t shift = 10 * (unit % 4 + 1);
  return value <= UINT64_MAX >> shift ? std::optional(value << shift) : std::nullopt;
}

std::optional<std::vector<std::string>> splitOptions(std::string_view text) {
  std::vector<std::string> options;
  bool inOption = false;
  char quote = 0;
  for (const char c : text) {
    if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
      inOption = false;
      continue;
    }
    if (!inOption) options.emplace_back();
    inOption = true;
    if (c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    } else {
      options.back() += c;
    }
  }
  return quote == 0 ? std::optional(options) : std::nullopt;
}

void warn(std::string_view message) {
  if (flags.PrintWarnings) printTo(stderr, "{} warning: {}\n", kVmName, message);
}

}  // namespace siphon::launch
