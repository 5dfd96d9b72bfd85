#include "vm/jit/routines/base64.h"

#include <immintrin.h>

#include <algorithm>
#include <array>
#include <cstring>

// A vector holds eight groups. Multiplications move their six-bit fields, as Muła and Lemire describe in "Faster Base64
// Encoding and Decoding using AVX2 Instructions".
namespace siphon::jit::routines {
namespace {

constexpr int kGroupsInVector = 8;

struct Alphabet {
  constexpr explicit Alphabet(const char* all) : digits(all) {
    values.fill(-1);
    for (int8_t value = 0; value < 64; value++) values[digits[value]] = value;
  }

  const char* digits;
  std::array<int8_t, 256> values{};
};

constexpr Alphabet kPlain("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");
constexpr Alphabet kForUrls("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_");

using Bytes = int8_t __attribute__((vector_size(32)));

/// Reads four bytes before the groups, which an array's header has, and none after them.
SIPHON_AVX2 void encodeVector(const uint8_t* source, uint8_t* target, int8_t digit62, int8_t digit63) {
  __m256i bytes =
      _mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(source + 8), reinterpret_cast<const __m128i*>(source - 4));
  __m256i groups = _mm256_shuffle_epi8(
      bytes, _mm256_broadcastsi128_si256(_mm_setr_epi8(5, 4, 6, 5, 8, 7, 9, 8, 11, 10, 12, 11, 14, 13, 15, 14)));
  auto values = Bytes(_mm256_mulhi_epu16(groups & _mm256_set1_epi32(0x0FC0FC00), _mm256_set1_epi32(0x04000040)) |
                      _mm256_mullo_epi16(groups & _mm256_set1_epi32(0x003F03F0), _mm256_set1_epi32(0x01000010)));
  // 0 for capitals, 1 for small letters, and from 2 on one for each other digit.
  Bytes kinds = Bytes(_mm256_subs_epu8(__m256i(values), _mm256_set1_epi8(51))) - (values > 25);
  constexpr char kFigure = '0' - 52;
  __m128i offsets =
      _mm_setr_epi8('A', 'a' - 26, kFigure, kFigure, kFigure, kFigure, kFigure, kFigure, kFigure, kFigure, kFigure,
                    kFigure, static_cast<char>(digit62 - 62), static_cast<char>(digit63 - 63), 0, 0);
  Bytes digits = values + Bytes(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(offsets), __m256i(kinds)));
  std::memcpy(target, &digits, sizeof(digits));
}

/// False, with nothing written, unless all are digits.
SIPHON_AVX2 bool decodeVector(const uint8_t* source, uint8_t* target, int8_t digit62, int8_t digit63) {
  Bytes digits;
  std::memcpy(&digits, source, sizeof(digits));
  // One more than each value, so that 0 is left for what is no digit.
  Bytes counts = ((digits >= 'A') & (digits <= 'Z') & (digits - ('A' - 1))) |
                 ((digits >= 'a') & (digits <= 'z') & (digits - ('a' - 27))) |
                 ((digits >= '0') & (digits <= '9') & (digits - ('0' - 53))) | ((digits == digit62) & 63) |
                 ((digits == digit63) & 64);
  auto values = __m256i(counts - 1);
  if (_mm256_movemask_epi8(values) != 0) return false;
  __m256i groups =
      _mm256_madd_epi16(_mm256_maddubs_epi16(values, _mm256_set1_epi16(0x0140)), _mm256_set1_epi32(0x00011000));
  __m256i halves = _mm256_shuffle_epi8(
      groups, _mm256_broadcastsi128_si256(_mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, 0, 0, 0, 0)));
  __m256i bytes = _mm256_permutevar8x32_epi32(halves, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0));
  _mm_storeu_si128(reinterpret_cast<__m128i*>(target), _mm256_castsi256_si128(bytes));
  _mm_storel_epi64(reinterpret_cast<__m128i*>(target + 16), _mm256_extracti128_si256(bytes, 1));
  return true;
}

SIPHON_AVX2 void encodeGroups(const uint8_t* source, int64_t groups, uint8_t* target, const char* digits) {
  const int8_t digit62 = digits[62];
  const int8_t digit63 = digits[63];
  int64_t i = 0;
  for (; i + kGroupsInVector <= groups; i += kGroupsInVector)
    encodeVector(source + 3 * i, target + 4 * i, digit62, digit63);
  for (; i < groups; i++) {
    int bits = source[3 * i] << 16 | source[3 * i + 1] << 8 | source[3 * i + 2];
    for (int place = 0; place < 4; place++) target[4 * i + place] = digits[bits >> (18 - 6 * place) & 63];
  }
}

/// Returns how many it has done.
SIPHON_AVX2 int64_t decodeGroups(const uint8_t* source, int64_t groups, uint8_t* target, const Alphabet& alphabet) {
  const int8_t digit62 = alphabet.digits[62];
  const int8_t digit63 = alphabet.digits[63];
  int64_t i = 0;
  while (i + kGroupsInVector <= groups && decodeVector(source + 4 * i, target + 3 * i, digit62, digit63))
    i += kGroupsInVector;
  for (; i < groups; i++) {
    int bits = 0;
    for (int place = 0; place < 4; place++) bits = bits << 6 | alphabet.values[source[4 * i + place]];
    if (bits < 0) break;
    for (int place = 0; place < 3; place++) target[3 * i + place] = bits >> (16 - 8 * place);
  }
  return i;
}

}  // namespace

int32_t encodeBase64(const Array* bytes, int32_t from, int32_t end, Array* digits, int32_t to, int32_t isUrl) {
  int64_t length = int64_t{end} - from;
  if (length % 3 != 0 || !holdsRange(bytes, from, length) || !holdsRange(digits, to, length / 3 * 4) || bytes == digits)
    return kRefused;
  encodeGroups(bytes->data<uint8_t>() + from, length / 3, digits->data<uint8_t>() + to,
               (isUrl != 0 ? kForUrls : kPlain).digits);
  return 0;
}

int32_t decodeBase64(const Array* digits, int32_t from, int32_t end, Array* bytes, int32_t to, int32_t isUrl) {
  if (!holdsRange(digits, from, int64_t{end} - from) || !holdsRange(bytes, to, 0) || bytes == digits) return kRefused;
  // The caller does whatever groups are left, one digit at a time.
  int32_t groups = std::min((end - from) / 4, (bytes->length() - to) / 3);
  return 3 * static_cast<int32_t>(decodeGroups(digits->data<uint8_t>() + from, groups, bytes->data<uint8_t>() + to,
                                               isUrl != 0 ? kForUrls : kPlain));
}

}  // namespace siphon::jit::routines
