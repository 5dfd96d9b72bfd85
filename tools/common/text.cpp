#include "tools/common/text.h"

#include <algorithm>

namespace siphon::tools {

std::vector<std::string_view> words(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> result;
  for (size_t start = 0; (start = text.find_first_not_of(separators, start)) != text.npos;) {
    result.push_back(text.substr(start, text.find_first_of(separators, start) - start));
    start += result.back().size();
  }
  return result;
}

std::vector<std::string_view> lines(std::string_view text, char terminator) {
  std::vector<std::string_view> result;
  while (!text.empty()) {
    auto [line, rest] = splitOnce(text, terminator);
    result.push_back(line);
    text = rest;
  }
  return result;
}

std::pair<std::string_view, std::string_view> splitOnce(std::string_view text, char separator) {
  size_t at = text.find(separator);
  return {text.substr(0, at), at == text.npos ? "" : text.substr(at + 1)};
}

std::string_view after(std::string_view text, std::string_view marker) {
  size_t at = text.find(marker);
  return at == text.npos ? "" : text.substr(at + marker.size());
}

std::string_view lastPart(std::string_view text, char separator) { return text.substr(text.rfind(separator) + 1); }

std::string_view trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string replaceAll(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t at = 0; (at = text.find(from)) != text.npos; text.remove_prefix(at + from.size())) {
    result.append(text.substr(0, at)).append(to);
  }
  return result.append(text);
}

}  // namespace siphon::tools
