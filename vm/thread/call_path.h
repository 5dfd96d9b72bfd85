#pragma once

#include <cstdint>
#include <vector>

#include "vm/thread/thread.h"

namespace siphon {

/// The words of a thread's stack that say which calls it is in. Stubs::findCallPath compares them, which is far quicker
/// than a walk. They name code and methods by address, so they must not be compared after a collection.
struct CallPath {
  struct Word {
    const uint64_t* address;
    uint64_t value;
  };

  /// Takes the frames from `anchor` outwards.
  void record(FrameAnchor anchor);

  /// The return slot of the anchor. Null if the frames were too many to be worth comparing.
  const void** start = nullptr;
  /// Those before a word determine its address, and what it is to its frame.
  const Word* begin = nullptr;
  const Word* end = nullptr;
  /// Tells it from other paths, and is not 0.
  uint64_t fingerprint = 0;
  std::vector<Word> words;
};

}  // namespace siphon
