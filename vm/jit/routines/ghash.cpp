#include <algorithm>

#include "vm/jit/routines/cipher_blocks.h"
#include "vm/jit/routines/ciphers.h"

// GHASH is POLYVAL over byte-reversed blocks, with the key multiplied by x (RFC 8452, appendix A). Several blocks are
// multiplied by falling powers of the key, so that their sum needs one reduction.
namespace siphon::jit::routines {
namespace {

constexpr int kPowers = 8;
/// x^127 + x^126 + x^121, as the upper half of a block. The modulus also has x^128 and 1.
constexpr auto kModulusTerms = static_cast<long long>(0xC200000000000000);

/// Bit 0 of `kHalves` chooses the half of `first`, and bit 4 that of `second`.
template <int kHalves, typename Vector>
SIPHON_AVX2 Vector carryless(Vector first, Vector second) {
  asm("vpclmulqdq %3, %2, %1, %0" : "=x"(first) : "x"(first), "x"(second), "i"(kHalves));
  return first;
}

SIPHON_AVX2 Block sumOfBlocks(Block block) { return block; }
SIPHON_AVX2 Block sumOfBlocks(BlockPair pair) {
  return _mm256_castsi256_si128(pair) ^ _mm256_extracti128_si256(pair, 1);
}

SIPHON_AVX2 Block halvesExchanged(Block block) { return Block{block[1], block[0]}; }

template <typename Vector>
class SumOfProducts {
 public:
  SIPHON_AVX2 void add(Vector first, Vector second) {
    low_ ^= carryless<0x00>(first, second);
    middle_ ^= carryless<0x01>(first, second) ^ carryless<0x10>(first, second);
    high_ ^= carryless<0x11>(first, second);
  }

  /// Divided by x^128, in two steps of Montgomery's reduction.
  SIPHON_AVX2 Block reduced() const {
    return sumOfBlocks(high_) ^ shiftedDown(sumOfBlocks(middle_) ^ shiftedDown(sumOfBlocks(low_)));
  }

 private:
  SIPHON_AVX2 static Block shiftedDown(Block block) {
    return halvesExchanged(block) ^ carryless<0x00>(block, Block{kModulusTerms, 0});
  }

  Vector low_{};
  Vector middle_{};
  Vector high_{};
};

/// The highest power comes first.
SIPHON_AVX2 void fillPowers(Block key, uint8_t* powers) {
  auto high = static_cast<uint64_t>(key[1]);
  auto low = static_cast<uint64_t>(key[0]);
  long long overflow = key[1] >> 63;
  Block first = Block{static_cast<long long>(low << 1), static_cast<long long>(high << 1 | low >> 63)} ^
                Block { overflow & 1, overflow& kModulusTerms };
  Block power = first;
  for (int i = kPowers - 1; i >= 0; i--) {
    storeBlocks(powers + i * kBlockSize, power);
    SumOfProducts<Block> next;
    next.add(power, first);
    power = next.reduced();
  }
}

/// Takes at most kPowers blocks, which fill whole vectors.
template <typename Vector>
[[gnu::always_inline]] SIPHON_AVX2 inline Block absorb(Block hash, const uint8_t* blocks, int count,
                                                       const uint8_t* powers) {
  powers += (kPowers - count) * kBlockSize;
  SumOfProducts<Vector> sum;
  // The first vector is the one that must wait for `hash`, so it comes last.
#pragma GCC unroll 8
  for (size_t offset = sizeof(Vector); offset < size_t{kBlockSize} * count; offset += sizeof(Vector)) {
    sum.add(byteReversed(loadBlocks<Vector>(blocks + offset)), loadBlocks<Vector>(powers + offset));
  }
  sum.add(byteReversed(loadBlocks<Vector>(blocks)) ^ Vector{hash[0], hash[1]}, loadBlocks<Vector>(powers));
  return sum.reduced();
}

SIPHON_AVX2 void hashBlocks(const uint8_t* next, int32_t count, uint8_t* state, uint8_t* table) {
  uint8_t* powers = table + kBlockSize;
  // Java holds a block as two longs, the upper one first. Only a key of zero has a power of zero.
  if (Block highest = loadBlocks<Block>(powers); (highest[0] | highest[1]) == 0) {
    fillPowers(halvesExchanged(loadBlocks<Block>(table)), powers);
  }
  Block hash = halvesExchanged(loadBlocks<Block>(state));
  for (; count >= kPowers && takesBlockPairs(); count -= kPowers, next += kPowers * kBlockSize) {
    hash = absorb<BlockPair>(hash, next, kPowers, powers);
  }
  for (; count > 0; count -= kPowers, next += kPowers * kBlockSize) {
    hash = absorb<Block>(hash, next, std::min(count, kPowers), powers);
  }
  storeBlocks(state, halvesExchanged(hash));
}

}  // namespace

int32_t ghashBlocks(const Array* bytes, int32_t from, int32_t blocks, Array* state, Array* table) {
  if (!holdsRange(bytes, from, int64_t{blocks} * kBlockSize) || !holdsRange(state, 0, 2) ||
      !holdsRange(table, 0, 2 + 2 * kPowers))
    return kRefused;
  hashBlocks(bytes->data<uint8_t>() + from, blocks, state->data<uint8_t>(), table->data<uint8_t>());
  return 0;
}

}  // namespace siphon::jit::routines
