#pragma once

#include <array>

#include "vm/heap/sizing_policy.h"
#include "vm/heap/space.h"

namespace siphon {

inline constexpr int kCardWordShift = barrier::kCardShift - kRefShift;
inline constexpr size_t kCardWords = size_t{1} << kCardWordShift;

/// For each card of the old generation, where to start walking so as to meet every object that overlaps it.
class ObjectStarts {
 public:
  ObjectStarts() = default;
  explicit ObjectStarts(Ref* table) : table_(table) {}

  WordAddress firstFor(WordAddress cardStart) const { return table_[cardStart >> kCardWordShift].bits; }
  void prefetch(WordAddress cardStart) const { __builtin_prefetch(table_ + (cardStart >> kCardWordShift)); }
  void addObject(WordAddress begin, WordAddress end) const { fill(begin, end, begin); }
  void addHole(WordAddress begin, WordAddress end) const { fill(begin, end, end); }

 private:
  void fill(WordAddress begin, WordAddress end, WordAddress first) const {
    for (WordAddress card = alignUp(begin, kCardWords); card < end; card += kCardWords) {
      table_[card >> kCardWordShift] = refAt(first);
    }
  }

  Ref* table_ = nullptr;
};

/// The spaces, in the order old, survivor 0, eden, survivor 1. So one compare tells young from old or null, and one
/// range holds what a young collection empties.
struct Generations {
  /// False if the addresses cannot be had.
  bool reserve(const SizingPolicy& sizes);
  void resize(const SizingPolicy& sizes);

  Space& from() { return survivors[fromIndex]; }
  Space& to() { return survivors[1 - fromIndex]; }
  /// In the order in which a full collection fills them.
  std::array<Space*, 4> spaces() { return {&old, &eden, &survivors[0], &survivors[1]}; }
  WordAddress youngBegin() const { return survivors[0].begin(); }
  bool isYoung(Ref ref) const { return ref.bits >= youngBegin(); }
  size_t youngUsed() const { return eden.used() + survivors[0].used() + survivors[1].used(); }

  /// Zeros with one entry of `entryBytes` for each `words` of the addresses up to the heap's end.
  void* reserveTable(size_t words, size_t entryBytes) const;

  Region region;
  Space old;
  Space eden;
  Space survivors[2];
  /// The other survivor space is empty, unless the live data has overflowed all the rest.
  int fromIndex = 0;
  ObjectStarts objectStarts;
};

inline constinit Generations generations;

}  // namespace siphon
