#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include "vm/heap/space.h"

namespace siphon {

/// Zeroes part of a side table. Large parts go back to the system.
inline void clearTable(void* begin, void* end) {
  constexpr size_t kWorthKeeping = 256 * kKB;
  Region table{static_cast<uint8_t*>(begin), static_cast<uint8_t*>(end)};
  if (table.size() > kWorthKeeping) {
    auto* pagesEnd = reinterpret_cast<uint8_t*>(alignDown(reinterpret_cast<uintptr_t>(end), kPageSize));
    std::memset(pagesEnd, 0, table.end - pagesEnd);
    discardPages({table.begin + kWorthKeeping - kPageSize, pagesEnd});
    table.end = table.begin + kWorthKeeping;
  }
  std::memset(table.begin, 0, table.size());
}

/// One bit for each word of the heap, in blocks of 64. A view: copies share the bits.
class MarkBitmap {
 public:
  static constexpr size_t kBlockWords = 64;

  explicit MarkBitmap(void* blocks) : blocks_(static_cast<uint64_t*>(blocks)) {}

  uint64_t block(WordAddress address) const { return blocks_[address / kBlockWords]; }
  bool isSet(WordAddress address) const { return (block(address) >> address % kBlockWords & 1) != 0; }
  void set(WordAddress address) const { blocks_[address / kBlockWords] |= uint64_t{1} << address % kBlockWords; }

  /// `words` is not 0.
  void setRange(WordAddress begin, size_t words) const {
    WordAddress last = begin + words - 1;
    uint64_t* at = blocks_ + begin / kBlockWords;
    uint64_t bits = kAll << begin % kBlockWords;
    for (; at < blocks_ + last / kBlockWords; bits = kAll) *at++ |= bits;
    *at |= bits & kAll >> (kBlockWords - 1 - last % kBlockWords);
  }

  /// The bits of its block that are set before this one.
  size_t countBefore(WordAddress address) const {
    return std::popcount(block(address) & ~(kAll << address % kBlockWords));
  }

  /// Both return `end` if there is none before it.
  WordAddress nextSet(WordAddress from, WordAddress end) const { return next(from, end, 0); }
  WordAddress nextClear(WordAddress from, WordAddress end) const { return next(from, end, kAll); }

  /// Whole blocks.
  void clear(WordAddress begin, WordAddress end) const {
    clearTable(blocks_ + begin / kBlockWords, blocks_ + alignUp(end, kBlockWords) / kBlockWords);
  }

 private:
  static constexpr uint64_t kAll = ~uint64_t{0};

  WordAddress next(WordAddress from, WordAddress end, uint64_t flip) const {
    for (; from < end; from = alignDown(from, kBlockWords) + kBlockWords) {
      uint64_t ahead = (block(from) ^ flip) >> from % kBlockWords;
      if (ahead != 0) return std::min(from + std::countr_zero(ahead), end);
    }
    return end;
  }

  uint64_t* blocks_;
};

}  // namespace siphon
