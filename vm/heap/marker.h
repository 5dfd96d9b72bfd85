#pragma once

#include <cstdint>
#include <vector>

#include "vm/heap/mark_bitmap.h"

namespace siphon {

/// What the first half of a full collection finds out.
struct Marks {
  static constexpr size_t kChunkWords = 4096;

  struct Chunk {
    /// A bound on the references in the live objects that start in it.
    uint32_t highestReference;
    /// The end of the live object that reaches into it from before, if there is one.
    uint32_t spillEnd;
  };

  /// Clear between collections.
  static Marks& get();
  void clear();

  Chunk& chunkOf(WordAddress address) const { return chunks[address / kChunkWords]; }
  /// For the start of a chunk: the first address from there on that is not inside a live object.
  WordAddress firstBoundary(WordAddress chunk) const { return std::max<WordAddress>(chunk, chunkOf(chunk).spillEnd); }

  /// Every word of every live object.
  MarkBitmap live;
  Chunk* chunks;
  /// The slots that visitCommonRoots() gave, so that stacks are walked once.
  std::vector<Ref*> commonRoots;
};

/// Marks all live objects and metadata units, processes Reference objects, and frees compiled code that has died.
void markLiveObjects(Marks& marks, int64_t softLifetimeMillis);

}  // namespace siphon
