#include "vm/heap/generations.h"

#include "vm/base/assert.h"

namespace siphon {
namespace {

/// Huge pages spare faults and TLB misses. But a short program would not use them up, and in a guest whose host has
/// taken back its free memory they cost five times as much as small ones; so each space starts with small ones.
constexpr size_t kSmallPagedBytes = 8 * kMB;

/// Each space starts on a huge page, and has room for collectors to overrun it.
size_t reservationFor(size_t maxCapacity) { return alignUp(maxCapacity + kPageSize, kHugePageSize); }

}  // namespace

bool Generations::reserve(const SizingPolicy& sizes) {
  const YoungLayout young = sizes.young();
  const YoungLayout largest = sizes.largestYoung();
  region = reserveRegion(
      reservationFor(sizes.oldWithLargestLoan()) + reservationFor(largest.eden) + 2 * reservationFor(largest.survivor),
      kHeapPlacement);
  if (region.empty()) return false;
  barrier::cardTable = reserveRegion(addressOf(region.end) >> kCardWordShift, kCardTablePlacement).begin;
  if (barrier::cardTable == nullptr) return false;

  uint8_t* next = region.begin;
  auto place = [&](Space& space, size_t capacity, size_t maxCapacity) {
    space.place(addressOf(next), capacity, maxCapacity);
    if (maxCapacity > kSmallPagedBytes) useHugePages({next + kSmallPagedBytes, next + maxCapacity});
    next += reservationFor(maxCapacity);
  };
  place(old, sizes.old(), sizes.oldWithLargestLoan());
  old.setMaxCapacity(sizes.largestOld());
  place(survivors[0], young.survivor, largest.survivor);
  place(eden, young.eden, largest.eden);
  place(survivors[1], young.survivor, largest.survivor);
  objectStarts = ObjectStarts(static_cast<Ref*>(reserveTable(kCardWords, sizeof(Ref))));
  return true;
}

void Generations::resize(const SizingPolicy& sizes) {
  auto fit = [](Space& space, size_t capacity, size_t maxCapacity) {
    space.setMaxCapacity(maxCapacity);
    space.resize(capacity);
  };
  fit(old, sizes.old(), sizes.largestOld());
  fit(eden, sizes.young().eden, sizes.largestYoung().eden);
  for (Space& survivor : survivors) fit(survivor, sizes.young().survivor, sizes.largestYoung().survivor);
}

void* Generations::reserveTable(size_t words, size_t entryBytes) const {
  Region table = reserveRegion(addressOf(region.end) / words * entryBytes + kPageSize);
  if (table.empty()) fatalError("no addresses are left for the collector's tables");
  // The entries of a large old generation are looked up at random, and would miss the TLB.
  auto entryOf = [&](WordAddress address) { return table.begin + alignDown(address / words * entryBytes, kPageSize); };
  const Region hugePart{entryOf(old.begin()) + kHugePageSize / 2, entryOf(old.limit())};
  if (hugePart.begin < hugePart.end) useHugePages(hugePart);
  return table.begin;
}

}  // namespace siphon
