#pragma once

#include <cstddef>
#include <cstdint>

#include "vm/base/bits.h"

namespace siphon {

/// A reserved range of addresses. Pages are zero, and cost nothing until they are touched.
struct Region {
  uint8_t* begin = nullptr;
  uint8_t* end = nullptr;

  size_t size() const { return end - begin; }
  bool empty() const { return begin == end; }
  bool contains(const void* address) const { return address >= begin && address < end; }
};

/// Where each part of the VM lives. Generated code relies on the limits, never on the preferred addresses.
struct Placement {
  uintptr_t preferred;
  uintptr_t limit;
};

/// Its address is a 32-bit displacement.
inline constexpr Placement kCardTablePlacement{1 * kGB + 512 * kMB, 2 * kGB};
/// Addresses of metadata and code are 32-bit immediates.
inline constexpr Placement kMetaspacePlacement{2 * kGB, 4 * kGB};
inline constexpr Placement kCodePlacement{3 * kGB + 512 * kMB, 4 * kGB};
/// Where the JDK's module image is mapped if it can be, so that its bytecodes have 32-bit addresses too.
inline constexpr uintptr_t kModuleImageAddress = 3 * kGB + 128 * kMB;
/// References are 32 bits, shifted by 3. The last gigabyte stays free so that inline allocation cannot wrap.
inline constexpr Placement kHeapPlacement{4 * kGB, 31 * kGB};

enum class Access : uint8_t { kReadWrite, kReadWriteExecute };

/// Reserves at the preferred address or, if that is taken, elsewhere below the limit. Empty on failure.
Region reserveRegion(size_t size, Placement placement, Access access = Access::kReadWrite);
/// Reserves at any address. Empty on failure.
Region reserveRegion(size_t size);
void releaseRegion(Region region);
/// Gives the whole pages of a range back to the system; they read as zero afterwards.
void discardPages(Region range);
void useHugePages(Region range);

/// A 4-byte pointer into Metaspace or the code cache.
template <typename T>
class Compact {
 public:
  Compact() = default;
  Compact(T* pointer) : address_(static_cast<uint32_t>(reinterpret_cast<uintptr_t>(pointer))) {}

  static Compact fromAddress(uint32_t address) { return reinterpret_cast<T*>(uintptr_t{address}); }
  uint32_t address() const { return address_; }
  T* get() const { return reinterpret_cast<T*>(uintptr_t{address_}); }
  operator T*() const { return get(); }
  T* operator->() const { return get(); }

 private:
  uint32_t address_ = 0;
};

inline uint32_t compactAddress(const void* pointer) {
  return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(pointer));
}

}  // namespace siphon
