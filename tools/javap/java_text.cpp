#include "tools/javap/java_text.h"

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace siphon::tools::javap {
namespace {

template <typename Number, typename... Precision>
std::string digitsOf(Number value, std::chars_format format, Precision... precision) {
  std::array<char, 32> digits;
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value, format, precision...).ptr};
}

template <typename Number>
std::string decimalTextOf(Number value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "Infinity" : "-Infinity";
  if (const Number size = std::abs(value); size == 0 || (size >= 1e-3 && size < 1e7)) {
    const std::string text = digitsOf(value, std::chars_format::fixed);
    return text.find('.') == std::string::npos ? text + ".0" : text;
  }
  std::string text = digitsOf(value, std::chars_format::scientific);
  // Java always shows two digits, and picks the nearest pair: 4.9E-324, not 5.0E-324.
  if (text.find('.') == std::string::npos) text = digitsOf(value, std::chars_format::scientific, 1);
  const size_t exponent = text.find('e');
  return fmt::format("{}E{}", text.substr(0, exponent), std::stoi(text.substr(exponent + 1)));
}

std::string escapeOf(char16_t unit) {
  constexpr std::u16string_view kSpecial = u"\t\n\r\b\f\"'\\";
  constexpr std::string_view kLetters = "tnrbf\"'\\";
  const size_t special = kSpecial.find(unit);
  if (special != std::u16string_view::npos) return {'\\', kLetters[special]};
  return fmt::format("\\u{:04x}", static_cast<int>(unit));
}

bool isIdentifierPath(std::string_view name) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(name.data());
  const auto size = static_cast<int32_t>(name.size());
  UChar32 previous = '/';
  for (int32_t at = 0; at < size;) {
    UChar32 point = 0;
    U8_NEXT(bytes, at, size, point);
    const bool isAsciiLetter = (point | ' ') >= 'a' && (point | ' ') <= 'z';
    if (!isAsciiLetter && !(previous == '/' ? u_isJavaIDStart(point) : point == '/' || u_isJavaIDPart(point)))
      return false;
    previous = point;
  }
  return size != 0;
}

}  // namespace

std::string decimalText(float value) { return decimalTextOf(value); }
std::string decimalText(double value) { return decimalTextOf(value); }

std::string escaped(std::string_view text) {
  std::string result;
  size_t copied = 0;
  for (size_t i = 0; i < text.size(); i++) {
    const auto byte = static_cast<uint8_t>(text[i]);
    const bool startsHighControl = byte == 0xc2 && i + 1 < text.size() && static_cast<uint8_t>(text[i + 1]) < 0xa0;
    if (byte >= ' ' && byte != 0x7f && byte != '"' && byte != '\'' && byte != '\\' && !startsHighControl) continue;
    result += text.substr(copied, i - copied);
    result += escapeOf(startsHighControl ? static_cast<uint8_t>(text[++i]) : byte);
    copied = i + 1;
  }
  result += text.substr(copied);
  return result;
}

std::string quotedIfOdd(std::string_view name) {
  if (isIdentifierPath(name)) return std::string(name);
  std::string result = "\"";
  for (const char c : name) {
    if (c == '\\' || c == '"' || c == '\n' || c == '\t') {
      result += escapeOf(c);
    } else {
      result += c;
    }
  }
  return result + '"';
}

std::string hexText(std::span<const uint8_t> bytes) { return fmt::format("{:02x}", fmt::join(bytes, "")); }

std::string literal(std::u16string_view units, char quote) {
  std::string result(1, quote);
  for (const char16_t unit : units) {
    const bool isPlain = unit >= ' ' && unit <= '~' && unit != quote && unit != '\\';
    result += isPlain ? std::string(1, static_cast<char>(unit)) : escapeOf(unit);
  }
  return result + quote;
}

}  // namespace siphon::tools::javap
