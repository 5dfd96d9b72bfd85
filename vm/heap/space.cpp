#include "vm/heap/space.h"

#include <sys/mman.h>

#include <cstring>
#include <utility>

namespace siphon {
namespace {

constexpr size_t kPageWords = toWords(kPageSize);
constexpr size_t kHugePageWords = toWords(kHugePageSize);

}  // namespace

void populatePages(Region range) { madvise(range.begin, range.size(), MADV_POPULATE_WRITE); }

void Space::place(WordAddress begin, size_t capacity, size_t maxCapacity) {
  top_ = touchedEnd_ = begin_ = begin;
  end_ = begin + toWords(capacity);
  highestLimit_ = limit_ = begin + toWords(maxCapacity);
  initialCapacity_ = capacity;
}

void Space::populateAhead(WordAddress begin, WordAddress end) const {
  const WordAddress entered = alignDown(end, kHugePageWords);
  const WordAddress page = entered + kHugePageWords;
  if (entered > begin && page > touchedEnd_ && page < limit_) populatePages(regionOf(page, page + 1));
}

void Space::zero(WordAddress start, size_t words) const {
  if (isTouched(start))
    std::memset(objectAt(start)->addressAt<char>(0), 0, toBytes(std::min(words, touchedEnd_ - start)));
}

void Space::setTop(WordAddress top) {
  touchedEnd_ = std::max({touchedEnd_, this->top() + kOverrun, top + kOverrun});
  previousTop_ = top_.exchange(top);
}

void Space::poisonVacated() {
  const WordAddress end = std::min(std::exchange(previousTop_, 0), touchedEnd_);
  if (end > top()) std::memset(objectAt(top())->addressAt<char>(0), 0xFE, toBytes(end - top()));
}

void Space::resize(size_t capacity) {
  end_ = std::max(begin_ + toWords(capacity), alignUp(top(), kPageWords));
  discardFrom(end_);
}

void Space::discardFrom(WordAddress address) {
  if (WordAddress kept = alignUp(address, kPageWords) + kPageWords; touchedEnd_ > kept) {
    // With the rest of the last huge page, and one that has been populated ahead.
    const WordAddress touched = alignUp(touchedEnd_, kHugePageWords) + kHugePageWords;
    discardPages(regionOf(kept, std::min(touched, alignUp(highestLimit_ + kPageWords, kHugePageWords))));
    touchedEnd_ = kept;
  }
}

}  // namespace siphon
