#include "vm/jit/routines/checksums.h"

#include <immintrin.h>
#include <isa-l/crc.h>
#include <libdeflate.h>

#include <array>
#include <cstring>

namespace siphon::jit::routines {
namespace {

struct Isal {
  static constexpr const char* kName = "libisal.so.2";
  decltype(crc32_gzip_refl)* crc32 = findInLibrary<decltype(crc32_gzip_refl)>(kName, "crc32_gzip_refl");
  decltype(crc32_iscsi)* crc32c = findInLibrary<decltype(crc32_iscsi)>(kName, "crc32_iscsi");
};

/// As in RFC 1952, section 8.
constexpr auto kCrcOfByte = [] {
  std::array<uint32_t, 256> table{};
  for (uint32_t value = 0; value < table.size(); value++) {
    table[value] = value;
    for (int bit = 0; bit < 8; bit++) table[value] = table[value] >> 1 ^ (table[value] & 1) * 0xEDB88320;
  }
  return table;
}();

/// Up to this length, the library takes longer to choose a method than the instruction does to finish.
constexpr int32_t kMaxShortCrc32c = 128;

SIPHON_AVX2 int32_t shortCrc32c(uint32_t sum, const uint8_t* bytes, int32_t length) {
  for (uint64_t word = 0; length >= 8; bytes += 8, length -= 8) {
    std::memcpy(&word, bytes, sizeof word);
    sum = _mm_crc32_u64(sum, word);
  }
  for (; length > 0; length--) sum = _mm_crc32_u8(sum, *bytes++);
  return static_cast<int32_t>(sum);
}

constexpr uint32_t kAdlerModulus = 65521;
/// Up to this length, the library goes a byte at a time for most of the way.
constexpr int32_t kMaxShortAdler32 = 128;

SIPHON_AVX2 int32_t shortAdler32(uint32_t adler, const uint8_t* bytes, int32_t length) {
  uint32_t low = static_cast<uint16_t>(adler);
  uint32_t high = adler >> 16;
  for (; length >= 8; bytes += 8, length -= 8) {
    const __m128i eight = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(bytes));
    const uint64_t pairs = _mm_cvtsi128_si64(_mm_maddubs_epi16(eight, _mm_cvtsi64_si128(0x01020304'05060708)));
    high += 8 * low + (pairs * 0x0001'0001'0001'0001 >> 48);
    low += _mm_cvtsi128_si32(_mm_sad_epu8(eight, _mm_setzero_si128()));
  }
  for (; length > 0; length--) high += low += *bytes++;
  return static_cast<int32_t>(high % kAdlerModulus << 16 | low % kAdlerModulus);
}

}  // namespace

bool hasIsal() { return loaded<Isal>().crc32c != nullptr; }

int32_t updateChecksum(Checksum kind, int32_t sum, uint8_t* bytes, int32_t length) {
  if (kind == Checksum::kAdler32 && length <= kMaxShortAdler32) return shortAdler32(sum, bytes, length);
  if (kind == Checksum::kAdler32) return static_cast<int32_t>(libdeflate_adler32(sum, bytes, length));
  if (kind == Checksum::kCrc32c && length <= kMaxShortCrc32c) return shortCrc32c(sum, bytes, length);
  const Isal& isal = loaded<Isal>();
  return static_cast<int32_t>(kind == Checksum::kCrc32 ? isal.crc32(sum, bytes, length)
                                                       : isal.crc32c(bytes, length, sum));
}

int32_t crc32OfByte(int32_t crc, int32_t value) {
  auto inverted = static_cast<uint32_t>(~crc);
  return static_cast<int32_t>(~(kCrcOfByte[static_cast<uint8_t>(inverted ^ value)] ^ inverted >> 8));
}

int32_t adler32OfByte(int32_t adler, int32_t value) {
  const auto byte = static_cast<uint8_t>(value);
  return shortAdler32(adler, &byte, 1);
}

}  // namespace siphon::jit::routines
