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

}  // namespace siphon
