// How a tool fails: it throws, and runTool prints one line on stderr and sets the exit code.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace siphon::tools {

/// The message gives the cause and, after a semicolon, the remedy.
class ToolError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A mistake on the command line, which is reported together with the usage.
class UsageError : public std::runtime_error {
 public:
  enum class Kind { kUnknownOption, kMissingValue, kOther };

  explicit UsageError(const std::string& message, Kind kind = Kind::kOther, std::string argument = {})
      : std::runtime_error(message), kind(kind), argument(std::move(argument)) {}

  Kind kind;
  std::string argument;  ///< The option at fault, as it was typed.
};

template <typename... Values>
[[noreturn]] void fail(fmt::format_string<Values...> format, Values&&... values) {
  throw ToolError(fmt::format(format, std::forward<Values>(values)...));
}

template <typename... Values>
[[noreturn]] void failUsage(fmt::format_string<Values...> format, Values&&... values) {
  throw UsageError(fmt::format(format, std::forward<Values>(values)...));
}

}  // namespace siphon::tools
