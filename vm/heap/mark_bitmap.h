#pragma once

#include <atomic>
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
  static constexpr uint64_t kAll = ~uint64_t{0};

  explicit MarkBitmap(void* blocks) : blocks_(static_cast<uint64_t*>(blocks)) {}

  uint64_t block(WordAddress address) const { return blockOf(address).load(std::memory_order_relaxed); }
  bool isSet(WordAddress address) const { return (block(address) & bitOf(address)) != 0; }
  void prefetch(WordAddress address) const { __builtin_prefetch(blocks_ + address / kBlockWords); }
  /// Sets the bit, and returns whether it was clear, whatever other threads do.
  bool claim(WordAddress address) const { return (blockOf(address).fetch_or(bitOf(address)) & bitOf(address)) == 0; }
  /// Sets bits in the block of that address. `isShared` if other threads may be doing so too.
  [[gnu::always_inline]] void add(WordAddress address, uint64_t bits, bool isShared) const {
    if (isShared && bits != kAll) {
      blockOf(address).fetch_or(bits, std::memory_order_relaxed);
    } else {
      blockOf(address).store(block(address) | bits, std::memory_order_relaxed);
    }
  }

  /// The bits of its block that are set before this one.
  size_t countBefore(WordAddress address) const {
    return std::popcount(block(address) & ~(kAll << address % kBlockWords));
  }

  size_t count(WordAddress begin, WordAddress end) const {
    size_t total = countBefore(end) - countBefore(begin);
    for (size_t i = begin / kBlockWords; i < end / kBlockWords; i++) total += std::popcount(blocks_[i]);
    return total;
  }

  /// Both return `end` if there is none before it.
  WordAddress nextSet(WordAddress from, WordAddress end) const { return next(from, end, 0); }
  WordAddress nextClear(WordAddress from, WordAddress end) const { return next(from, end, kAll); }

  /// A page that is read before it is written would fault twice.
  void populate(WordAddress begin, WordAddress end) const {
    populatePages({reinterpret_cast<uint8_t*>(blocks_ + begin / kBlockWords),
                   reinterpret_cast<uint8_t*>(blocks_ + end / kBlockWords)});
  }
  /// Whole blocks.
  void clear(WordAddress begin, WordAddress end) const {
    clearTable(blocks_ + begin / kBlockWords, blocks_ + alignUp(end, kBlockWords) / kBlockWords);
  }

 private:
  static uint64_t bitOf(WordAddress address) { return uint64_t{1} << address % kBlockWords; }
  std::atomic_ref<uint64_t> blockOf(WordAddress address) const {
    return std::atomic_ref(blocks_[address / kBlockWords]);
  }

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
