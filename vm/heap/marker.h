#pragma once

#include <cstdint>
#include <vector>

#include "vm/heap/mark_bitmap.h"

namespace siphon {

/// What the first half of a full collection finds out.
struct Marks {
  static constexpr size_t kChunkWords = 4096;

  /// Clear between collections.
  static Marks& get();
  void clear();

  /// Every word of every live object.
  MarkBitmap live;
  /// For each chunk of the heap, a bound on the references in the live objects that start in it.
  Ref* highestReference;
  /// The slots that visitCommonRoots() gave, so that stacks are walked once.
  std::vector<Ref*> commonRoots;
};

/// Marks all live objects and metadata units, processes Reference objects, and frees compiled code that has died.
void markLiveObjects(Marks& marks, int64_t softLifetimeMillis);

}  // namespace siphon
