#include "vm/jit/routines/strings.h"

#include <fmt/format.h>
#include <immintrin.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "vm/base/move_bytes.h"
#include "vm/jit/routines/arrays.h"
#include "vm/object/java_string.h"

namespace siphon::jit::routines {
namespace {

constexpr int kVectorBytes = sizeof(__m128i);

__m128i loadVector(const void* address) { return _mm_loadu_si128(static_cast<const __m128i*>(address)); }

SIPHON_AVX2 __m256i loadTwoVectors(const void* address) {
  return _mm256_loadu_si256(static_cast<const __m256i*>(address));
}

template <size_t kCount>
[[gnu::always_inline]] SIPHON_AVX2 inline void widen(const uint8_t* bytes, char16_t* chars) {
  __m128i narrow{};
  std::memcpy(&narrow, bytes, kCount);
  if constexpr (kCount == kVectorBytes) {
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(chars), _mm256_cvtepu8_epi16(narrow));
  } else {
    __m128i wide = _mm_cvtepu8_epi16(narrow);
    std::memcpy(chars, &wide, kCount * sizeof(char16_t));
  }
}

/// Does nothing and returns false if a char is above `last`, which is a mask.
template <size_t kCount>
[[gnu::always_inline]] SIPHON_AVX2 inline bool narrow(const char16_t* chars, uint8_t* bytes, char16_t last) {
  __m128i wide{};
  std::memcpy(&wide, chars, kCount * sizeof(char16_t));
  if (_mm_testz_si128(wide, _mm_set1_epi16(static_cast<int16_t>(~last))) == 0) return false;
  __m128i packed = _mm_packus_epi16(wide, wide);
  std::memcpy(bytes, &packed, kCount);
  return true;
}

/// A bit for each byte of those chars from `text` on that are `wanted`.
template <typename Char>
uint32_t matches(const Char* text, char16_t wanted) {
  return _mm_movemask_epi8(sizeof(Char) == 1
                               ? _mm_cmpeq_epi8(loadVector(text), _mm_set1_epi8(static_cast<char>(wanted)))
                               : _mm_cmpeq_epi16(loadVector(text), _mm_set1_epi16(static_cast<int16_t>(wanted))));
}

/// Compares the whole only where its first and last char both match.
template <typename Char, typename WantedChar>
[[gnu::always_inline]] inline int32_t search(const Char* text, int32_t from, int32_t end, const WantedChar* wanted,
                                             int32_t count) {
  constexpr int kChars = kVectorBytes / sizeof(Char);
  constexpr uint32_t kBitOfEachChar = sizeof(Char) == 1 ? 0xFFFF : 0x5555;
  auto firstOf = [=](int32_t start, uint32_t allowed) __attribute__((always_inline)) {
    uint32_t bits = matches(text + start, wanted[0]) & matches(text + start + count - 1, wanted[count - 1]);
    for (bits &= allowed; bits != 0; bits &= bits - 1) {
      int32_t candidate = start + std::countr_zero(bits) / static_cast<int>(sizeof(Char));
      if (count <= 2 || std::equal(wanted, wanted + count, text + candidate, [](int a, int b) { return a == b; })) {
        return candidate;
      }
    }
    return -1;
  };
  if (end - from < count) return -1;
  // The last vector ends where the search does. It may begin in the array's header.
  static_assert(Array::kDataOffset >= kVectorBytes);
  int32_t lastStart = end - count - kChars + 1;
  for (; from < lastStart; from += kChars) {
    if (int32_t found = firstOf(from, kBitOfEachChar); found >= 0) return found;
  }
  return firstOf(lastStart, kBitOfEachChar << (from - lastStart) * sizeof(Char));
}

}  // namespace

int32_t bytesEqual(const Array* first, const Array* second) {
  return std::memcmp(first->data<void>(), second->data<void>(), first->length()) == 0 ? 1 : 0;
}

template <typename Char>
int32_t compareStrings(const Array* first, const Array* second) {
  if (first == nullptr || second == nullptr) return kRefused;
  size_t common = std::min(first->length(), second->length());
  size_t index = firstDifference(first->data<uint8_t>(), second->data<uint8_t>(), common);
  if (index == common) return (first->length() - second->length()) / static_cast<int>(sizeof(Char));
  return first->data<Char>()[index / sizeof(Char)] - second->data<Char>()[index / sizeof(Char)];
}

SIPHON_AVX2 int32_t compareLatin1ToUtf16(const Array* first, const Array* second) {
  if (first == nullptr || second == nullptr) return kRefused;
  const uint8_t* narrow = first->data<uint8_t>();
  const char16_t* wide = second->data<char16_t>();
  int32_t common = std::min(first->length(), second->length() / 2);
  int32_t i = 0;
  for (; i <= common - 16; i += 16) {
    __m256i differences = _mm256_cvtepu8_epi16(loadVector(narrow + i)) ^ loadTwoVectors(wide + i);
    if (_mm256_testz_si256(differences, differences) == 0) break;
  }
  while (i < common && narrow[i] == wide[i]) i++;
  return i < common ? narrow[i] - wide[i] : first->length() - second->length() / 2;
}

template <typename Char>
int32_t indexOfChar(const Array* text, int32_t wanted, int32_t from, int32_t end) {
  auto single = static_cast<Char>(wanted);
  if (!holdsRange(text, from, int64_t{end} - from, sizeof(Char)) || single != wanted) return kRefused;
  if (sizeof(Char) > 1 || end - from <= 2 * kVectorBytes) return search(text->data<Char>(), from, end, &single, 1);
  const auto* found = static_cast<const Char*>(std::memchr(text->data<Char>() + from, wanted, end - from));
  return found != nullptr ? static_cast<int32_t>(found - text->data<Char>()) : -1;
}

template <typename Char, typename WantedChar>
int32_t indexOfString(const Array* text, int32_t count, const Array* wanted, int32_t wantedCount, int32_t from) {
  if (!holdsRange(text, from, int64_t{count} - from, sizeof(Char))) return kRefused;
  if (wantedCount == 0 || !holdsRange(wanted, 0, wantedCount, sizeof(WantedChar))) return kRefused;
  return search(text->data<Char>(), from, count, wanted->data<WantedChar>(), wantedCount);
}

SIPHON_AVX2 int32_t hasNegatives(const Array* bytes, int32_t from, int32_t length) {
  if (!holdsRange(bytes, from, length)) return kRefused;
  const int8_t* next = bytes->data<int8_t>() + from;
  const int8_t* end = next + length;
  for (; end - next > 4 * kVectorBytes; next += 4 * kVectorBytes) {
    if (_mm256_movemask_epi8(loadTwoVectors(next) | loadTwoVectors(next + 2 * kVectorBytes)) != 0) return 1;
  }
  for (; end - next > kVectorBytes; next += kVectorBytes) {
    if (_mm_movemask_epi8(loadVector(next)) != 0) return 1;
  }
  // As in search(), the last vector may begin in the array's header.
  return _mm_movemask_epi8(loadVector(end - kVectorBytes)) >> (kVectorBytes - (end - next)) != 0 ? 1 : 0;
}

template <int kElementSize>
SIPHON_AVX2 int32_t inflate(const Array* bytes, int32_t from, Array* chars, int32_t to, int32_t length) {
  if (!holdsRange(bytes, from, length) || !holdsRange(chars, to, length, kElementSize) || bytes == chars)
    return kRefused;
  const uint8_t* source = bytes->data<uint8_t>() + from;
  char16_t* target = chars->data<char16_t>() + to;
  if (length >= 16) {
    for (int32_t i = 0; i < length - 16; i += 16) widen<16>(source + i, target + i);
    widen<16>(source + length - 16, target + length - 16);
  } else if (length >= 8) {
    widen<8>(source, target);
    widen<8>(source + length - 8, target + length - 8);
  } else if (length >= 4) {
    widen<4>(source, target);
    widen<4>(source + length - 4, target + length - 4);
  } else if (length > 0) {
    target[0] = source[0];
    target[length / 2] = source[length / 2];
    target[length - 1] = source[length - 1];
  }
  return 0;
}

int32_t charsOfUtf16(const Array* bytes, int32_t from, int32_t end, Array* chars, int32_t to) {
  int64_t length = int64_t{end} - from;
  if (!holdsRange(bytes, from, length, sizeof(char16_t)) || !holdsRange(chars, to, length)) return kRefused;
  std::copy_n(bytes->data<char16_t>() + from, length, chars->data<char16_t>() + to);
  return 0;
}

int32_t utf16OfChars(const Array* chars, int32_t from, int32_t length, Array* bytes) {
  if (!holdsRange(chars, from, length)) return kRefused;
  std::copy_n(chars->data<char16_t>() + from, length, bytes->data<char16_t>());
  return 0;
}

template <int kElementSize, char16_t kLast>
SIPHON_AVX2 int32_t encode(const Array* chars, int32_t from, Array* bytes, int32_t to, int32_t length) {
  if (!holdsRange(chars, from, length, kElementSize) || !holdsRange(bytes, to, length) || bytes == chars)
    return kRefused;
  const char16_t* source = chars->data<char16_t>() + from;
  uint8_t* target = bytes->data<uint8_t>() + to;
  int32_t i = 0;
  for (; i <= length - 32; i += 32) {
    __m256i low = loadTwoVectors(source + i);
    __m256i high = loadTwoVectors(source + i + 16);
    if (_mm256_testz_si256(low | high, _mm256_set1_epi16(~kLast)) == 0) break;
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(target + i),
                        _mm256_permute4x64_epi64(_mm256_packus_epi16(low, high), 0b11011000));
  }
  // The last group overlaps the one before. A loop over the rest would end unpredictably.
  while (i < length && length >= 8) {
    int32_t start = std::min(i, length - 8);
    if (!narrow<8>(source + start, target + start, kLast)) break;
    i = start + 8;
  }
  if (length >= 4 && length < 8 && narrow<4>(source, target, kLast)) {
    i = narrow<4>(source + length - 4, target + length - 4, kLast) ? length : 4;
  }
  for (; i < length && source[i] <= kLast; i++) target[i] = static_cast<uint8_t>(source[i]);
  return i;
}

int32_t decimalLength(int32_t number) { return static_cast<int32_t>(fmt::format_int(number).size()); }

int32_t putString(Array* bytes, int32_t position, int32_t coder, Array* piece, int32_t pieceCoder) {
  int32_t length = piece->length();
  if (coder == pieceCoder) {
    moveBytes(bytes->data<uint8_t>() + (position << coder), piece->data<uint8_t>(), length);
  } else {
    inflate<2>(piece, 0, bytes, position, length);
  }
  return position + (length >> pieceCoder);
}

int32_t putChar(Array* bytes, int32_t position, int32_t coder, int32_t value) {
  if (coder == String::kLatin1) {
    bytes->data<uint8_t>()[position] = value;
  } else {
    bytes->data<char16_t>()[position] = value;
  }
  return position + 1;
}

int32_t putDecimal(Array* bytes, int32_t position, int32_t coder, int32_t number) {
  fmt::format_int digits(number);
  if (coder == String::kLatin1) {
    moveBytes(bytes->data<uint8_t>() + position, reinterpret_cast<const uint8_t*>(digits.data()), digits.size());
  } else {
    std::copy_n(digits.data(), digits.size(), bytes->data<char16_t>() + position);
  }
  return position + static_cast<int32_t>(digits.size());
}

template int32_t compareStrings<uint8_t>(const Array*, const Array*);
template int32_t compareStrings<char16_t>(const Array*, const Array*);
template int32_t indexOfChar<uint8_t>(const Array*, int32_t, int32_t, int32_t);
template int32_t indexOfChar<char16_t>(const Array*, int32_t, int32_t, int32_t);
template int32_t indexOfString<uint8_t, uint8_t>(const Array*, int32_t, const Array*, int32_t, int32_t);
template int32_t indexOfString<char16_t, uint8_t>(const Array*, int32_t, const Array*, int32_t, int32_t);
template int32_t indexOfString<char16_t, char16_t>(const Array*, int32_t, const Array*, int32_t, int32_t);
template int32_t inflate<1>(const Array*, int32_t, Array*, int32_t, int32_t);
template int32_t inflate<2>(const Array*, int32_t, Array*, int32_t, int32_t);
template int32_t encode<1, 0x7F>(const Array*, int32_t, Array*, int32_t, int32_t);
template int32_t encode<1, 0xFF>(const Array*, int32_t, Array*, int32_t, int32_t);
template int32_t encode<2, 0xFF>(const Array*, int32_t, Array*, int32_t, int32_t);

}  // namespace siphon::jit::routines
