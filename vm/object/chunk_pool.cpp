#include "vm/object/chunk_pool.h"

#include <cstring>

namespace siphon {

uint8_t* ChunkPool::take(size_t size) {
  const auto fitting = freeBySize_.lower_bound({size, nullptr});
  if (fitting == freeBySize_.end()) {
    if (size > static_cast<size_t>(region_.end - untouched_)) return nullptr;
    return std::exchange(untouched_, untouched_ + size);
  }
  const auto [available, chunk] = *fitting;
  removeFree(freeByAddress_.find(chunk));
  if (available > size) addFree(chunk + size, available - size);
  std::memset(chunk, 0, size);
  return chunk;
}

void ChunkPool::giveBack(uint8_t* chunk, size_t size) {
  if (const auto after = freeByAddress_.find(chunk + size); after != freeByAddress_.end()) {
    size += after->second;
    removeFree(after);
  }
  if (auto before = freeByAddress_.lower_bound(chunk); before != freeByAddress_.begin()) {
    --before;
    if (before->first + before->second == chunk) {
      chunk = before->first;
      size += before->second;
      removeFree(before);
    }
  }
  addFree(chunk, size);
}

void ChunkPool::trim() {
  for (const auto& [start, size] : freeByAddress_) discardPages({start, start + size});
}

void ChunkPool::addFree(uint8_t* start, size_t size) {
  freeByAddress_.emplace(start, size);
  freeBySize_.emplace(size, start);
}

void ChunkPool::removeFree(Ranges::iterator range) {
  freeBySize_.erase({range->second, range->first});
  freeByAddress_.erase(range);
}

}  // namespace siphon
