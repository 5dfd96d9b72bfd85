#pragma once

#include <cstdint>
#include <vector>

#include "vm/thread/thread.h"

namespace siphon {

/// The words of a thread's stack that say which calls it is in. Comparing them is far quicker than a walk.
///
/// They name code and methods by address, so a path means nothing after a collection, which can free those.
class CallPath {
 public:
  /// Of the frames from `anchor` outwards.
  void record(FrameAnchor anchor);

  /// Whether a walk from `anchor` would find the frames that record() found. Never, if those were very many.
  bool startsAt(FrameAnchor anchor) const {
    if (anchor.returnSlot != start_) return false;
    for (const Word& word : words_) {
      if (*word.address != word.value) return false;
    }
    return true;
  }
  /// 64 bits that tell it from other paths, and are not 0.
  uint64_t fingerprint() const { return fingerprint_; }

 private:
  struct Word {
    const uint64_t* address;
    uint64_t value;
  };

  void add(const void* address);

  const void** start_ = nullptr;
  uint64_t fingerprint_ = 0;
  /// Those before a word determine its address, and what it is to its frame.
  std::vector<Word> words_;
};

}  // namespace siphon
