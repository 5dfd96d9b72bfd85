#pragma once

#include <algorithm>
#include <string_view>

namespace siphon {

/// Removes the text up to and including the first `separator`, or all of it, and returns what came before.
inline std::string_view takeUntil(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

/// Removes `prefix` if the text starts with it.
inline bool takePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Whether `word` is one of those in `list`.
inline bool listsWord(std::string_view list, std::string_view word, char separator = ' ') {
  while (!list.empty()) {
    if (takeUntil(list, separator) == word) return true;
  }
  return false;
}

/// Of an ASCII letter, in any locale.
constexpr char lowerCaseOf(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

}  // namespace siphon
