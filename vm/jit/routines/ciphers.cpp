#include "vm/jit/routines/ciphers.h"

#include <tmmintrin.h>
#include <wmmintrin.h>

#include <cstring>

#include "vm/runtime/library_access.h"

#define SIPHON_CIPHER_TARGET __attribute__((target("aes,pclmul,ssse3")))

namespace siphon::jit::routines {
namespace {

constexpr int kBlockSize = 16;
using Block = __uint128_t;

constinit LibraryField roundKeys("com/sun/crypto/provider/AESCrypt", "K");

/// Java holds a round key as four big-endian words.
SIPHON_CIPHER_TARGET __m128i roundKey(const Array* keys, int round) {
  return _mm_shuffle_epi8(_mm_loadu_si128(keys->data<__m128i>() + round),
                          _mm_set_epi64x(0x0C0D0E0F08090A0B, 0x0405060700010203));
}

/// The schedule for decryption is rotated: its last key comes first.
template <bool kDecrypts>
SIPHON_CIPHER_TARGET int32_t aesBlock(Object* cipher, const Array* in, int32_t inIndex, Array* out, int32_t outIndex) {
  const Array* keys = roundKeys.getObject<Array>(cipher);
  if (keys == nullptr || !holdsRange(in, inIndex, kBlockSize) || !holdsRange(out, outIndex, kBlockSize))
    return kRefused;
  int rounds = keys->length() / 4 - 1;
  int first = kDecrypts ? 1 : 0;
  __m128i block = _mm_loadu_si128(reinterpret_cast<const __m128i*>(in->data<uint8_t>() + inIndex));
  block = _mm_xor_si128(block, roundKey(keys, first));
  for (int round = first + 1; round < first + rounds; round++) {
    block = kDecrypts ? _mm_aesdec_si128(block, roundKey(keys, round)) : _mm_aesenc_si128(block, roundKey(keys, round));
  }
  block =
      kDecrypts ? _mm_aesdeclast_si128(block, roundKey(keys, 0)) : _mm_aesenclast_si128(block, roundKey(keys, rounds));
  _mm_storeu_si128(reinterpret_cast<__m128i*>(out->data<uint8_t>() + outIndex), block);
  return 0;
}

SIPHON_CIPHER_TARGET Block carrylessProduct(uint64_t first, uint64_t second) {
  return std::bit_cast<Block>(_mm_clmulepi64_si128(_mm_cvtsi64_si128(static_cast<int64_t>(first)),
                                                   _mm_cvtsi64_si128(static_cast<int64_t>(second)), 0));
}

/// In GCM's field, x^128 + x^7 + x^2 + x + 1 with the highest bit as x^0 (NIST SP 800-38D).
SIPHON_CIPHER_TARGET Block fieldProduct(Block first, Block second) {
  Block middle = carrylessProduct(first >> 64, second) ^ carrylessProduct(first, second >> 64);
  Block high = carrylessProduct(first >> 64, second >> 64) ^ middle >> 64;
  Block low = carrylessProduct(first, second) ^ middle << 64;
  // The product of two bit-reversed numbers is one place short.
  high = high << 1 | low >> 127;
  low <<= 1;
  low ^= low << 127 ^ low << 126 ^ low << 121;
  return high ^ low ^ low >> 1 ^ low >> 2 ^ low >> 7;
}

Block blockOf(uint64_t high, uint64_t low) { return Block{high} << 64 | low; }

}  // namespace

bool hasCipherInstructions() { return __builtin_cpu_supports("aes") && __builtin_cpu_supports("pclmul"); }

int32_t aesEncryptBlock(Object* cipher, const Array* in, int32_t inIndex, Array* out, int32_t outIndex) {
  return aesBlock<false>(cipher, in, inIndex, out, outIndex);
}

int32_t aesDecryptBlock(Object* cipher, const Array* in, int32_t inIndex, Array* out, int32_t outIndex) {
  return aesBlock<true>(cipher, in, inIndex, out, outIndex);
}

int32_t ghashBlocks(const Array* bytes, int32_t from, int32_t blocks, Array* state, const Array* key) {
  if (!holdsRange(bytes, from, int64_t{blocks} * kBlockSize) || !holdsRange(state, 0, 2) || !holdsRange(key, 0, 2))
    return kRefused;
  Block factor = blockOf(key->data<uint64_t>()[0], key->data<uint64_t>()[1]);
  Block hash = blockOf(state->data<uint64_t>()[0], state->data<uint64_t>()[1]);
  for (const uint8_t* next = bytes->data<uint8_t>() + from; blocks > 0; blocks--, next += kBlockSize) {
    uint64_t halves[2];
    std::memcpy(halves, next, sizeof(halves));
    hash = fieldProduct(hash ^ blockOf(__builtin_bswap64(halves[0]), __builtin_bswap64(halves[1])), factor);
  }
  state->data<uint64_t>()[0] = hash >> 64;
  state->data<uint64_t>()[1] = hash;
  return 0;
}

}  // namespace siphon::jit::routines
