#pragma once

#include "vm/heap/space.h"

namespace siphon {

/// The part of a space that one thread of a young collection copies objects to. A thread that is alone extends its
/// buffer and gives the rest back, so it leaves no holes.
class CopyBuffer {
 public:
  CopyBuffer(Space& space, WordAddress bound) : space_(space), bound_(bound) {}
  CopyBuffer(const CopyBuffer&) = delete;
  ~CopyBuffer() { giveUp(top_, end_); }

  /// 0 if the space is full.
  [[gnu::always_inline]] WordAddress take(size_t words) {
    if (top_ + words > end_) [[unlikely]]
      return isLast_ ? 0 : takeSlowly(words);
    top_ += words;
    return top_ - words;
  }
  /// Undoes the last take().
  void putBack(WordAddress address, size_t words);
  /// Whether Space::kOverrun words can be written there.
  bool mayOverrun(WordAddress address) const { return address + Space::kOverrun <= end_; }

 private:
  WordAddress takeSlowly(size_t words);
  void giveUp(WordAddress begin, WordAddress end);

  WordAddress top_ = 0;
  WordAddress end_ = 0;
  /// The space has no more to give.
  bool isLast_ = false;
  Space& space_;
  const WordAddress bound_;
};

}  // namespace siphon
