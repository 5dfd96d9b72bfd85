// Taking text apart. The pieces are views into the argument.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace siphon::tools {

/// The non-empty pieces between any of the separators.
std::vector<std::string_view> words(std::string_view text, std::string_view separators = " \t\n");
/// Without their terminators; the last one needs none.
std::vector<std::string_view> lines(std::string_view text, char terminator = '\n');
/// What precedes and follows the first separator; without one, the whole text and nothing.
std::pair<std::string_view, std::string_view> splitOnce(std::string_view text, char separator);
/// What follows the first occurrence of `marker`, or nothing.
std::string_view after(std::string_view text, std::string_view marker);
/// What follows the last separator, or the whole text.
std::string_view lastPart(std::string_view text, char separator);
std::string_view trim(std::string_view text);
std::string replaceAll(std::string_view text, std::string_view from, std::string_view to);

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

template <typename Strings>
std::string join(const Strings& parts, std::string_view separator) {
  std::string text;
  std::string_view before;
  for (const auto& part : parts) text.append(std::exchange(before, separator)).append(part);
  return text;
}

/// Nothing unless the whole text is one number that fits.
template <typename Integer>
std::optional<Integer> parseInteger(std::string_view text, int base = 10) {
  Integer value{};
  auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

}  // namespace siphon::tools
