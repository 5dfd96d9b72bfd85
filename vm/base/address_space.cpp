#include "vm/base/address_space.h"

#include <sys/mman.h>

#include <initializer_list>

namespace siphon {
namespace {

constexpr uintptr_t kSearchStep = 64 * kMB;

Region map(uintptr_t address, size_t size, Access access) {
  int protection = PROT_READ | PROT_WRITE | (access == Access::kReadWriteExecute ? PROT_EXEC : 0);
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address != 0 ? MAP_FIXED_NOREPLACE : 0);
  void* start = mmap(reinterpret_cast<void*>(address), size, protection, flags, -1, 0);
  if (start == MAP_FAILED) return {};
  return {static_cast<uint8_t*>(start), static_cast<uint8_t*>(start) + size};
}

}  // namespace

Region reserveRegion(size_t size, Placement placement, Access access) {
  for (uintptr_t first : {placement.preferred, kSearchStep}) {
    for (uintptr_t address = first; address + size <= placement.limit; address += kSearchStep) {
      if (Region region = map(address, size, access); !region.empty()) return region;
    }
  }
  return {};
}

Region reserveRegion(size_t size) { return map(0, size, Access::kReadWrite); }

void releaseRegion(Region region) { munmap(region.begin, region.size()); }

void discardPages(Region range) {
  uintptr_t begin = alignUp(reinterpret_cast<uintptr_t>(range.begin), kPageSize);
  uintptr_t end = alignDown(reinterpret_cast<uintptr_t>(range.end), kPageSize);
  if (begin < end) madvise(reinterpret_cast<void*>(begin), end - begin, MADV_DONTNEED);
}

void useHugePages(Region range) { madvise(range.begin, range.size(), MADV_HUGEPAGE); }

}  // namespace siphon
