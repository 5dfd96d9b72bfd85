#pragma once

#include <array>
#include <vector>

#include "vm/heap/marker.h"

// Where a full collection puts each live object. Its new address is that of its block of the bitmap, plus the live
// words before it in the block. So objects need no forwarding pointers, and any thread can work out any address.
namespace siphon {

struct Forwarding {
  Ref operator()(Ref ref) const {
    if (ref.bits < denseEnd) return ref;
    return refAt(blockTargets[ref.bits / MarkBitmap::kBlockWords] + live.countBefore(ref.bits));
  }

  MarkBitmap live;
  uint32_t* blockTargets;
  /// Objects below it stay where they are.
  WordAddress denseEnd;
};

/// Whole objects, and the holes between them, that one thread updates and that move together.
struct Piece {
  /// Spaces are numbered as Generations::spaces() has them.
  int space;
  WordAddress begin;
  WordAddress end;
  /// No object of the piece starts in a block from here on.
  WordAddress startsEnd;
  size_t liveWords = 0;
  int targetSpace = 0;
  WordAddress target = 0;
};

struct CompactionPlan {
  /// Unless it is `thorough`, it leaves a few holes in a dense prefix of old rather than move all that follows them.
  CompactionPlan(const Marks& marks, bool thorough);
  CompactionPlan(const CompactionPlan&) = delete;
  /// Clears the table of block targets.
  ~CompactionPlan();

  Forwarding forward;
  /// In order. No piece goes to a place after its own.
  std::vector<Piece> pieces;
  std::array<WordAddress, 4> oldTops{};
  std::array<WordAddress, 4> newTops{};
  /// That go from young to old.
  size_t promotedWords = 0;
};

}  // namespace siphon
