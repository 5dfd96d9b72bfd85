#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <utility>

#include "vm/base/address_space.h"

namespace siphon {

/// Deals out zeroed pieces of one region, and takes them back. Neighbours that are free merge. Not synchronised.
class ChunkPool {
 public:
  explicit ChunkPool(Region region) : region_(region), untouched_(region.begin) {}

  /// The smallest free range that is large enough gives the chunk. Null if there is none.
  uint8_t* take(size_t size);
  void giveBack(uint8_t* chunk, size_t size);
  /// Returns the whole pages of the free ranges to the system.
  void trim();

  size_t capacity() const { return region_.size(); }

 private:
  using Ranges = std::map<uint8_t*, size_t>;

  void addFree(uint8_t* start, size_t size);
  void removeFree(Ranges::iterator range);

  Region region_;
  /// Nothing from here on has been dealt out yet.
  uint8_t* untouched_;
  Ranges freeByAddress_;
  std::set<std::pair<size_t, uint8_t*>> freeBySize_;
};

}  // namespace siphon
