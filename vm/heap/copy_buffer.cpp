#include "vm/heap/copy_buffer.h"

#include <cstring>

#include "vm/heap/gc_threads.h"
#include "vm/heap/generations.h"

namespace siphon {
namespace {

constexpr size_t kBufferWords = toWords(32 * kKB);
/// A buffer with more than this left is kept when an object does not fit in it.
constexpr size_t kLargestWasteWords = toWords(kKB);

}  // namespace

WordAddress CopyBuffer::takeSlowly(size_t words) {
  for (;;) {
    const WordAddress spaceTop = space_.top();
    const bool isAdjacent = spaceTop == end_;
    const WordAddress address = isAdjacent ? top_ : spaceTop;
    if (address + words > bound_) {
      isLast_ = spaceTop == bound_;
      return 0;
    }
    const bool isKept = !isAdjacent && end_ - top_ > kLargestWasteWords;
    const WordAddress end = std::min(address + words + (isKept ? 0 : kBufferWords), bound_);
    if (!space_.moveTop(spaceTop, end)) continue;
    if (gc_threads::isShared()) space_.populateAhead(spaceTop, end);
    if (!isKept) {
      if (!isAdjacent) giveUp(top_, end_);
      top_ = address + words;
      end_ = end;
    }
    return address;
  }
}

void CopyBuffer::putBack(WordAddress address, size_t words) {
  if (address + words == top_) {
    top_ = address;
  } else {
    giveUp(address, address + words);
  }
}

void CopyBuffer::giveUp(WordAddress begin, WordAddress end) {
  if (begin == end || space_.moveTop(end, begin)) return;
  std::memset(objectAt(begin)->addressAt<char>(0), 0, toBytes(end - begin));
  if (&space_ == &generations.old) generations.objectStarts.addHole(begin, end);
}

}  // namespace siphon
