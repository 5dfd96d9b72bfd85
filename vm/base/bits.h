#pragma once

#include <cstddef>
#include <cstdint>

namespace siphon {

inline constexpr size_t kKB = 1024;
inline constexpr size_t kMB = 1024 * kKB;
inline constexpr size_t kGB = 1024 * kMB;
inline constexpr size_t kPageSize = 4 * kKB;

/// `alignment` is a power of two.
template <typename T>
constexpr T alignDown(T value, size_t alignment) {
  return value & ~static_cast<T>(alignment - 1);
}

template <typename T>
constexpr T alignUp(T value, size_t alignment) {
  return alignDown(static_cast<T>(value + alignment - 1), alignment);
}

constexpr bool fitsInt32(int64_t value) { return value == static_cast<int32_t>(value); }

}  // namespace siphon
