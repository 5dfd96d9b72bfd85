#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>

#include "vm/base/address_space.h"
#include "vm/object/object.h"

namespace siphon {

/// The heap counts in words of 8 bytes, so the address of an object is the value of its Ref.
using WordAddress = size_t;

inline Object* objectAt(WordAddress address) { return reinterpret_cast<Object*>(address << kRefShift); }
inline WordAddress addressOf(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer) >> kRefShift; }
inline Ref refAt(WordAddress address) { return {static_cast<uint32_t>(address)}; }
inline Region regionOf(WordAddress begin, WordAddress end) {
  return {objectAt(begin)->addressAt<uint8_t>(0), objectAt(end)->addressAt<uint8_t>(0)};
}
/// One call in place of a fault for each page. The range starts at a page.
void populatePages(Region range);
inline constexpr size_t kCacheLineSize = 64;
inline constexpr size_t kHugePageSize = 2 * kMB;

constexpr size_t toBytes(size_t words) { return words << kRefShift; }
constexpr size_t toWords(size_t bytes) { return bytes >> kRefShift; }

/// Eden, a survivor space or the old generation: objects from begin() to top(), with words of zeros where there are
/// holes. It may fill up to end(), and grow up to limit().
class Space {
 public:
  /// A collector may read or write this many words past the last object.
  static constexpr size_t kOverrun = 8;

  void place(WordAddress begin, size_t capacity, size_t maxCapacity);

  WordAddress begin() const { return begin_; }
  WordAddress top() const { return top_.load(std::memory_order_relaxed); }
  WordAddress end() const { return end_; }
  WordAddress limit() const { return limit_; }
  bool isEmpty() const { return top() == begin_; }

  // In bytes.
  size_t used() const { return toBytes(top() - begin_); }
  size_t capacity() const { return toBytes(std::max(end_, top()) - begin_); }
  size_t initialCapacity() const { return initialCapacity_; }
  size_t maxCapacity() const { return toBytes(limit_ - begin_); }
  /// What releaseSparePages() would give back.
  size_t spareBytes(bool keepsFloor) const {
    return toBytes(touchedEnd_ - std::min(neededEnd(keepsFloor), touchedEnd_));
  }

  /// Takes `words` below `bound`, for any thread; 0 if they are not there.
  WordAddress claim(size_t words, WordAddress bound) {
    for (WordAddress start = top(); start + words <= bound;) {
      if (top_.compare_exchange_weak(start, start + words, std::memory_order_relaxed)) return start;
    }
    return 0;
  }
  /// For a thread of a collection. Fails if the top is not `expected`.
  bool moveTop(WordAddress expected, WordAddress top) { return top_.compare_exchange_strong(expected, top); }
  /// For one that has just claimed these words. Threads that fault on one huge page each clear a copy of it, so whoever
  /// enters a new one has a later one made, while the others go on.
  void populateAhead(WordAddress begin, WordAddress end) const;
  /// Whether the word may have held something before the last collection.
  bool isTouched(WordAddress address) const { return address < touchedEnd_; }
  /// For words that have been claimed since the last collection. Leaves fresh pages untouched.
  void zero(WordAddress start, size_t words) const;

  // At a safepoint.

  void setTop(WordAddress top);
  /// At most the one that it was placed with.
  void setMaxCapacity(size_t maxCapacity) { limit_ = begin_ + toWords(maxCapacity); }
  /// Gives the pages beyond the new capacity back to the system.
  void resize(size_t capacity);
  /// Gives back the pages that hold no object, if `keepsFloor` only beyond the initial capacity. The capacity stays.
  void releaseSparePages(bool keepsFloor) { discardFrom(neededEnd(keepsFloor)); }
  /// Fills the words that the last setTop() gave up with a value that is neither a class nor an object.
  void poisonVacated();

 private:
  WordAddress neededEnd(bool keepsFloor) const {
    return std::max(top(), begin_ + (keepsFloor ? toWords(initialCapacity_) : 0));
  }
  void discardFrom(WordAddress address);

  WordAddress begin_ = 0;
  std::atomic<WordAddress> top_ = 0;
  WordAddress end_ = 0;
  WordAddress limit_ = 0;
  /// The limit that it was placed with. Pages may be in use up to there, whatever the limit has become.
  WordAddress highestLimit_ = 0;
  /// All words from here on were zero after the last collection.
  WordAddress touchedEnd_ = 0;
  WordAddress previousTop_ = 0;
  size_t initialCapacity_ = 0;
};

}  // namespace siphon
