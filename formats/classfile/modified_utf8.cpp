#include "formats/classfile/modified_utf8.h"

#include <algorithm>
#include <cstring>

namespace siphon::classfile {
namespace {

constexpr uint64_t kLowBits = 0x0101010101010101;
constexpr uint64_t kHighBits = 0x8080808080808080;

/// The length of the longest prefix of bytes from 1 to 0x7f, which nearly always is the whole text.
size_t plainPrefix(std::string_view text) {
  size_t length = 0;
  for (uint64_t word = 0; length + sizeof word <= text.size(); length += sizeof word) {
    std::memcpy(&word, text.data() + length, sizeof word);
    if (((word | (word - kLowBits)) & kHighBits) != 0) break;
  }
  while (length < text.size() && static_cast<int8_t>(text[length]) > 0) length++;
  return length;
}

bool isContinuation(std::string_view text, size_t at) { return at < text.size() && (text[at] & 0xc0) == 0x80; }

size_t encodedSize(char16_t unit) {
  if (unit != 0 && unit < 0x80) return 1;
  return unit < 0x800 ? 2 : 3;
}

char* encodeUnit(char16_t unit, char* out) {
  const size_t size = encodedSize(unit);
  if (size == 1) {
    *out++ = static_cast<char>(unit);
    return out;
  }
  if (size == 3) *out++ = static_cast<char>(0xe0 | unit >> 12);
  *out++ = static_cast<char>((size == 3 ? 0x80 : 0xc0) | (unit >> 6 & 0x3f));
  *out++ = static_cast<char>(0x80 | (unit & 0x3f));
  return out;
}

template <typename Units>
size_t lengthOfAll(Units units) {
  size_t length = 0;
  for (const char16_t unit : units) length += encodedSize(unit);
  return length;
}

template <typename Units>
char* encodeAll(Units units, char* out) {
  for (const char16_t unit : units) out = encodeUnit(unit, out);
  return out;
}

template <typename Units>
std::string encodeToString(Units units) {
  std::string text(lengthOfAll(units), '\0');
  encodeAll(units, text.data());
  return text;
}

template <typename Unit>
void decodeAll(std::string_view text, Unit* out) {
  const size_t plain = plainPrefix(text);
  out = std::copy_n(reinterpret_cast<const uint8_t*>(text.data()), plain, out);
  text.remove_prefix(plain);
  while (!text.empty()) *out++ = static_cast<Unit>(takeCodeUnit(text));
}

bool isHighSurrogate(char16_t unit) { return (unit & 0xfc00) == 0xd800; }
bool isLowSurrogate(char16_t unit) { return (unit & 0xfc00) == 0xdc00; }

}  // namespace

char16_t takeCodeUnit(std::string_view& text) {
  int unit = static_cast<uint8_t>(text[0]);
  size_t size = 1;
  if ((unit & 0xe0) == 0xc0 && isContinuation(text, 1)) {
    unit = (unit & 0x1f) << 6 | (text[1] & 0x3f);
    size = 2;
  } else if ((unit & 0xf0) == 0xe0 && isContinuation(text, 1) && isContinuation(text, 2)) {
    unit = (unit & 0x0f) << 12 | (text[1] & 0x3f) << 6 | (text[2] & 0x3f);
    size = 3;
  }
  text.remove_prefix(size);
  return static_cast<char16_t>(unit);
}

bool isValidModifiedUtf8(std::string_view text, bool allowOverlong) {
  for (text.remove_prefix(plainPrefix(text)); !text.empty(); text.remove_prefix(plainPrefix(text))) {
    const size_t before = text.size();
    const char16_t unit = takeCodeUnit(text);
    const size_t size = before - text.size();
    if (size == 1 || (!allowOverlong && size != encodedSize(unit))) return false;
  }
  return true;
}

bool isAscii(std::string_view text) {
  text.remove_prefix(plainPrefix(text));
  return std::all_of(text.begin(), text.end(), [](char c) { return static_cast<int8_t>(c) >= 0; });
}

Utf16Shape measureUtf16(std::string_view text) {
  Utf16Shape shape{.length = plainPrefix(text)};
  for (text.remove_prefix(shape.length); !text.empty(); shape.length++) {
    if (takeCodeUnit(text) > 0xff) shape.isLatin1 = false;
  }
  return shape;
}

void decodeToUtf16(std::string_view text, char16_t* out) { decodeAll(text, out); }
void decodeToLatin1(std::string_view text, uint8_t* out) { decodeAll(text, out); }

std::u16string toUtf16(std::string_view text) {
  std::u16string units(measureUtf16(text).length, u'\0');
  decodeToUtf16(text, units.data());
  return units;
}

size_t encodedLength(std::u16string_view utf16) { return lengthOfAll(utf16); }
size_t encodedLength(std::span<const uint8_t> latin1) { return lengthOfAll(latin1); }
char* encode(std::u16string_view utf16, char* out) { return encodeAll(utf16, out); }
char* encode(std::span<const uint8_t> latin1, char* out) { return encodeAll(latin1, out); }
std::string toModifiedUtf8(std::u16string_view utf16) { return encodeToString(utf16); }
std::string toModifiedUtf8(std::span<const uint8_t> latin1) { return encodeToString(latin1); }

std::string toStandardUtf8(std::string_view text) {
  std::string result(text.substr(0, plainPrefix(text)));
  const std::u16string units = toUtf16(text.substr(result.size()));
  for (size_t i = 0; i < units.size(); i++) {
    const char16_t unit = units[i];
    if (isHighSurrogate(unit) && isLowSurrogate(units[i + 1])) {
      const int point = 0x10000 + ((unit & 0x3ff) << 10 | (units[++i] & 0x3ff));
      result += static_cast<char>(0xf0 | point >> 18);
      for (const int shift : {12, 6, 0}) result += static_cast<char>(0x80 | (point >> shift & 0x3f));
    } else if (isHighSurrogate(unit) || isLowSurrogate(unit)) {
      result += '?';
    } else if (unit == 0) {
      result += '\0';
    } else {
      result += toModifiedUtf8(std::u16string_view(&unit, 1));
    }
  }
  return result;
}

}  // namespace siphon::classfile
