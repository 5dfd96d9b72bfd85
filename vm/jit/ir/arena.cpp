#include "vm/jit/ir/arena.h"

#include <algorithm>
#include <cstdlib>

#include "vm/base/assert.h"

namespace siphon::jit {

Arena::Arena() { current_ = this; }

Arena::~Arena() {
  for (void* chunk : chunks_) std::free(chunk);
  current_ = nullptr;
}

void Arena::grow(size_t bytes) {
  // Below malloc's threshold for mapping, so that the next compilation reuses the pages.
  constexpr size_t kChunkSize = 96 * kKB;
  size_t size = std::max(bytes, kChunkSize);
  top_ = static_cast<uint8_t*>(std::malloc(size));
  SIPHON_CHECK(top_ != nullptr);
  limit_ = top_ + size;
  chunks_.push_back(top_);
}

}  // namespace siphon::jit
