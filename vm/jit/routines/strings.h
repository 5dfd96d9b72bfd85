#pragma once

#include "vm/jit/routines/routine.h"

// `Char` is uint8_t for a Latin-1 string's bytes and char16_t for a UTF-16 string's.
namespace siphon::jit::routines {

/// Of two arrays of one length.
int32_t bytesEqual(const Array* first, const Array* second);
template <typename Char>
int32_t compareStrings(const Array* first, const Array* second);
int32_t compareLatin1ToUtf16(const Array* first, const Array* second);

template <typename Char>
int32_t indexOfChar(const Array* text, int32_t wanted, int32_t from, int32_t end);
template <typename Char, typename WantedChar>
int32_t indexOfString(const Array* text, int32_t count, const Array* wanted, int32_t wantedCount, int32_t from);

SIPHON_AVX2 int32_t hasNegatives(const Array* bytes, int32_t from, int32_t length);
/// Into a char array, or with an `kElementSize` of 2 into a UTF-16 string's bytes.
template <int kElementSize>
SIPHON_AVX2 int32_t inflate(const Array* bytes, int32_t from, Array* chars, int32_t to, int32_t length);
int32_t charsOfUtf16(const Array* bytes, int32_t from, int32_t end, Array* chars, int32_t to);
/// `bytes` has room for them.
int32_t utf16OfChars(const Array* chars, int32_t from, int32_t length, Array* bytes);
/// Copies chars into bytes up to the first above `kLast`, and returns how many. The source is as inflate()'s target.
template <int kElementSize, char16_t kLast>
SIPHON_AVX2 int32_t encode(const Array* chars, int32_t from, Array* bytes, int32_t to, int32_t length);
/// The same for Latin-1, but 0 unless all fit.
template <int kElementSize>
int32_t compress(const Array* chars, int32_t from, Array* bytes, int32_t to, int32_t length) {
  int32_t count = encode<kElementSize, 0xFF>(chars, from, bytes, to, length);
  return count == length || count == kRefused ? count : 0;
}

int32_t decimalLength(int32_t number);
// Each writes to the bytes of a string that has room and whose coder suits, and returns the position after, in chars.
int32_t putString(Array* bytes, int32_t position, int32_t coder, Array* piece, int32_t pieceCoder);
int32_t putChar(Array* bytes, int32_t position, int32_t coder, int32_t value);
int32_t putDecimal(Array* bytes, int32_t position, int32_t coder, int32_t number);

}  // namespace siphon::jit::routines
