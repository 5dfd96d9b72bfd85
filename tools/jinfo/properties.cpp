#include "tools/jinfo/properties.h"

#include "formats/classfile/modified_utf8.h"
#include "tools/common/text.h"

namespace siphon::tools {
namespace {

/// Removes the text up to the first '=' that is not escaped, and decodes it.
std::string takeField(std::string_view& line) {
  constexpr std::string_view kEscapes = "tnrf";
  constexpr std::string_view kEscaped = "\t\n\r\f";
  auto take = [&line](size_t count) {
    std::string_view taken = line.substr(0, count);
    line.remove_prefix(taken.size());
    return taken;
  };
  std::u16string units;
  while (!line.empty()) {
    char c = take(1).front();
    if (c == '=') break;
    if (c == '\\' && !line.empty()) {
      c = take(1).front();
      if (c == 'u') {
        units += static_cast<char16_t>(parseInteger<uint16_t>(take(4), 16).value_or(u'?'));
        continue;
      }
      if (contains(kEscapes, {&c, 1})) c = kEscaped[kEscapes.find(c)];
    }
    units += static_cast<unsigned char>(c);
  }
  return classfile::toStandardUtf8(classfile::toModifiedUtf8(units));
}

}  // namespace

std::vector<std::pair<std::string, std::string>> parseStoredProperties(std::string_view text) {
  std::vector<std::pair<std::string, std::string>> properties;
  for (std::string_view line : words(text, "\n")) {
    if (line.starts_with('#')) continue;
    std::string key = takeField(line);
    properties.emplace_back(std::move(key), takeField(line));
  }
  return properties;
}

}  // namespace siphon::tools
