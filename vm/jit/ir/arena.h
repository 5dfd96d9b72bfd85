#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>
#include <vector>

#include "vm/base/bits.h"

namespace siphon::jit {

/// The memory of one compilation. While it exists it serves its thread's make() and Vector; then all is freed at once,
/// and no destructor runs.
class Arena {
 public:
  Arena();
  Arena(const Arena&) = delete;
  ~Arena();

  static void* allocate(size_t bytes) {
    Arena& arena = *current_;
    bytes = alignUp(bytes, alignof(uint64_t));
    if (bytes > static_cast<size_t>(arena.limit_ - arena.top_)) [[unlikely]]
      arena.grow(bytes);
    return std::exchange(arena.top_, arena.top_ + bytes);
  }

 private:
  void grow(size_t bytes);

  static inline thread_local Arena* current_ = nullptr;

  uint8_t* top_ = nullptr;
  uint8_t* limit_ = nullptr;
  std::vector<void*> chunks_;
};

template <typename T, typename... Args>
T* make(Args&&... args) {
  return new (Arena::allocate(sizeof(T))) T{std::forward<Args>(args)...};
}

template <typename T>
struct ArenaAllocator {
  using value_type = T;

  ArenaAllocator() = default;
  template <typename Other>
  ArenaAllocator(const ArenaAllocator<Other>& /*unused*/) {}

  // NOLINTNEXTLINE(bugprone-sizeof-expression): T is often a pointer.
  T* allocate(size_t count) { return static_cast<T*>(Arena::allocate(count * sizeof(T))); }
  void deallocate(T* /*unused*/, size_t /*unused*/) {}
  bool operator==(const ArenaAllocator&) const = default;
};

template <typename T>
using Vector = std::vector<T, ArenaAllocator<T>>;

template <typename T>
void addOnce(Vector<T>& list, T value) {
  if (std::find(list.begin(), list.end(), value) == list.end()) list.push_back(value);
}

/// A set of small numbers. Sets that are combined have the same size.
class BitSet {
 public:
  BitSet() = default;
  explicit BitSet(size_t size) : words_((size + 63) / 64) {}

  bool has(size_t bit) const { return (words_[bit / 64] >> (bit % 64) & 1) != 0; }
  void add(size_t bit) { words_[bit / 64] |= uint64_t{1} << (bit % 64); }
  void remove(size_t bit) { words_[bit / 64] &= ~(uint64_t{1} << (bit % 64)); }

  /// Returns whether the set grew.
  bool addAll(const BitSet& other) {
    uint64_t added = 0;
    for (size_t i = 0; i < words_.size(); i++) {
      added |= other.words_[i] & ~words_[i];
      words_[i] |= other.words_[i];
    }
    return added != 0;
  }
  void removeAll(const BitSet& other) {
    for (size_t i = 0; i < words_.size(); i++) words_[i] &= ~other.words_[i];
  }

  template <typename Action>
  void forEach(Action action) const {
    for (size_t i = 0; i < words_.size(); i++) {
      for (uint64_t word = words_[i]; word != 0; word &= word - 1) action(i * 64 + __builtin_ctzll(word));
    }
  }

 private:
  Vector<uint64_t> words_;
};

}  // namespace siphon::jit
