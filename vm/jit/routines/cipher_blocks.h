#pragma once

#include <immintrin.h>

#include <cstdint>
#include <cstring>

#include "vm/base/flags.h"
#include "vm/jit/routines/routine.h"

// What AES and GHASH share. Their code is written once for a `Vector` of one 16-byte block or of two. Pairs need VAES
// and VPCLMULQDQ, and do the bulk where the processor has those; single blocks do the rest. The instructions are inline
// assembly, since a compiler's target cannot depend on a template argument.
namespace siphon::jit::routines {

inline constexpr int kBlockSize = 16;

using Block = long long __attribute__((vector_size(kBlockSize)));
using BlockPair = long long __attribute__((vector_size(2 * kBlockSize)));

inline bool takesBlockPairs() {
  return flags.UseAVX >= 3 && __builtin_cpu_supports("vaes") && __builtin_cpu_supports("vpclmulqdq");
}

template <typename Vector>
SIPHON_AVX2 Vector loadBlocks(const void* address) {
  Vector blocks;
  std::memcpy(&blocks, address, sizeof(blocks));
  return blocks;
}

template <typename Vector>
SIPHON_AVX2 void storeBlocks(void* address, Vector blocks) {
  std::memcpy(address, &blocks, sizeof(blocks));
}

template <typename Vector>
SIPHON_AVX2 Vector inEachBlock(Block block) {
  if constexpr (sizeof(Vector) == kBlockSize) {
    return block;
  } else {
    return _mm256_broadcastsi128_si256(block);
  }
}

/// Each block's bytes in this order.
template <typename Vector>
SIPHON_AVX2 Vector reordered(Vector blocks, Block order) {
  asm("vpshufb %2, %1, %0" : "=x"(blocks) : "x"(blocks), "x"(inEachBlock<Vector>(order)));
  return blocks;
}

/// Between big-endian and little-endian blocks.
template <typename Vector>
SIPHON_AVX2 Vector byteReversed(Vector blocks) {
  return reordered(blocks, Block{0x08090A0B0C0D0E0F, 0x0001020304050607});
}

}  // namespace siphon::jit::routines
