// Modified UTF-8 (JVMS 4.4.7): U+0000 takes two bytes, and a supplementary character is two 3-byte surrogates.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace siphon::classfile {

/// Class files before version 48 may spell a character with more bytes than it needs.
bool isValidModifiedUtf8(std::string_view text, bool allowOverlong = false);

/// Whether every byte is below 0x80, so that the text is its own Latin-1 form.
bool isAscii(std::string_view text);

struct Utf16Shape {
  size_t length = 0;  ///< In UTF-16 code units.
  bool isLatin1 = true;
};

// The decoders are safe on any bytes: one that starts no complete sequence stands for itself, as in Latin-1.
Utf16Shape measureUtf16(std::string_view text);
/// `out` has room for `measureUtf16(text).length` units.
void decodeToUtf16(std::string_view text, char16_t* out);
void decodeToLatin1(std::string_view text, uint8_t* out);
std::u16string toUtf16(std::string_view text);
/// Removes one UTF-16 code unit from the front of a text that is not empty.
char16_t takeCodeUnit(std::string_view& text);

size_t encodedLength(std::u16string_view utf16);
size_t encodedLength(std::span<const uint8_t> latin1);
/// `out` has room for `encodedLength` bytes. Returns the end, and adds no terminator.
char* encode(std::u16string_view utf16, char* out);
char* encode(std::span<const uint8_t> latin1, char* out);
std::string toModifiedUtf8(std::u16string_view utf16);
std::string toModifiedUtf8(std::span<const uint8_t> latin1);

/// Standard UTF-8, for people to read. A lone surrogate becomes '?', as in Java's encoder.
std::string toStandardUtf8(std::string_view text);

}  // namespace siphon::classfile
