#include "vm/heap/compactor.h"

#include <bit>
#include <cstring>

#include "vm/code/code_registry.h"
#include "vm/heap/generations.h"
#include "vm/heap/object_scan.h"
#include "vm/heap/string_table.h"

// An object's new address is that of its block of the bitmap, plus the live words before it in the block. So objects
// need no forwarding pointers, and one pass both updates and moves them.
namespace siphon {
namespace {

constexpr size_t kBlockWords = MarkBitmap::kBlockWords;
/// Holes may take one part in this many of the dense prefix.
constexpr size_t kLiveWordsPerDeadWord = 32;

struct Forwarding {
  Ref operator()(Ref ref) const {
    if (ref.bits < denseEnd) return ref;
    return refAt(blockTargets[ref.bits / kBlockWords] + live.countBefore(ref.bits));
  }
  /// The objects of this block, from this one on, go to `target`.
  void assign(WordAddress first, WordAddress target) const {
    blockTargets[first / kBlockWords] = static_cast<uint32_t>(target - live.countBefore(first));
  }
  [[gnu::always_inline]] void updateFields(const Object* object, const Class& type) const {
    forEachRun(object, type, [this](Ref* slot, const Ref* end) __attribute__((always_inline)) {
      for (; slot < end; slot++) *slot = (*this)(*slot);
    });
  }

  MarkBitmap live;
  uint32_t* blockTargets;
  /// Objects below it stay where they are.
  WordAddress denseEnd;
};

class Compactor {
 public:
  Compactor(Marks& marks, uint32_t* blockTargets, bool thorough)
      : marks_(marks), forward_{marks.live, blockTargets, findDenseEnd(thorough)} {}
  size_t run();

 private:
  WordAddress findDenseEnd(bool thorough) const;
  void planOld();
  void planYoung();
  void updateRoots() const;
  void clearDenseHoles() const;
  void updateDensePrefix() const;
  void move(WordAddress begin, WordAddress end) const;
  void finish();

  Marks& marks_;
  const Forwarding forward_;
  const std::array<Space*, 4> spaces_ = generations.spaces();
  std::array<WordAddress, 4> newTops_{};
};

WordAddress Compactor::findDenseEnd(bool thorough) const {
  const Space& old = generations.old;
  WordAddress end = old.begin();
  size_t deadWords = 0;
  for (WordAddress block = old.begin(); !thorough && block < old.top(); block += kBlockWords) {
    const size_t deadHere = kBlockWords - std::popcount(marks_.live.block(block));
    deadWords += deadHere;
    if (deadHere == 0 && deadWords * kLiveWordsPerDeadWord <= block - old.begin()) end = block;
  }
  return marks_.live.nextClear(end, old.top());
}

void Compactor::planOld() {
  const WordAddress denseEnd = forward_.denseEnd;
  WordAddress target = denseEnd - marks_.live.countBefore(denseEnd);
  for (WordAddress block = alignDown(denseEnd, kBlockWords); block < generations.old.top(); block += kBlockWords) {
    forward_.assign(block, target);
    target += std::popcount(marks_.live.block(block));
  }
  newTops_[0] = target;
}

/// The objects that start in one block stay together. At worst they slide down within their own space.
void Compactor::planYoung() {
  for (size_t i = 1; i < spaces_.size(); i++) newTops_[i] = spaces_[i]->begin();
  size_t filling = 0;
  for (const Space* source : std::span(spaces_).subspan(1)) {
    const WordAddress top = source->top();
    for (WordAddress address = marks_.live.nextSet(source->begin(), top); address < top;) {
      const WordAddress first = address;
      size_t total = 0;
      while (address < top && address / kBlockWords == first / kBlockWords) {
        const size_t words = objectWords(objectAt(address), *objectAt(address)->type());
        total += words;
        address = marks_.live.nextSet(address + words, top);
      }
      while (newTops_[filling] + total > spaces_[filling]->limit()) filling++;
      forward_.assign(first, newTops_[filling]);
      newTops_[filling] += total;
    }
  }
}

void Compactor::updateRoots() const {
  auto update = [this](Ref* slot) { *slot = forward_(*slot); };
  for (Ref* slot : marks_.commonRoots) update(slot);
  MetadataUnit::forEach([&](MetadataUnit& unit) {
    if (unit.marked) unit.visitRoots(update);
  });
  CodeRegistry::visitAllObjects(update);

  auto updateIfAlive = [&](Ref* slot) {
    if (!marks_.live.isSet(slot->bits)) return false;
    update(slot);
    return true;
  };
  GlobalHandles::sweepWeak(updateIfAlive);
  StringTable::sweepAll(updateIfAlive);
}

/// A dead object's class may be unloaded, so it must not be left for a walk to find.
void Compactor::clearDenseHoles() const {
  const WordAddress end = forward_.denseEnd;
  for (WordAddress hole = generations.old.begin(); (hole = marks_.live.nextClear(hole, end)) < end;) {
    const WordAddress holeEnd = marks_.live.nextSet(hole, end);
    std::memset(objectAt(hole)->addressAt<char>(0), 0, toBytes(holeEnd - hole));
    generations.objectStarts.addHole(hole, holeEnd);
    hole = holeEnd;
  }
}

void Compactor::updateDensePrefix() const {
  const Forwarding forward = forward_;
  for (WordAddress chunk = generations.old.begin(); chunk < forward.denseEnd; chunk += Marks::kChunkWords) {
    if (marks_.highestReference[chunk / Marks::kChunkWords].bits < forward.denseEnd) continue;
    forEachObjectIn(generations.objectStarts.firstFor(chunk), std::min(chunk + Marks::kChunkWords, forward.denseEnd),
                    [&](const Object* object, const Class& type) {
                      if (addressOf(object) >= chunk) forward.updateFields(object, type);
                    });
  }
}

/// Neighbours move together, while they are still in the cache.
void Compactor::move(WordAddress begin, WordAddress end) const {
  constexpr size_t kBatchWords = toWords(8 * kKB);
  const Forwarding forward = forward_;
  const ObjectStarts starts = generations.objectStarts;
  const WordAddress youngBegin = generations.youngBegin();
  for (WordAddress first = begin; (first = forward.live.nextSet(first, end)) < end;) {
    // The next block of a young space may go to another space.
    const WordAddress bound = first < youngBegin ? first + kBatchWords : alignUp(first + 1, kBlockWords);
    const WordAddress batchEnd = forward.live.nextClear(first, std::min(bound, end));
    const WordAddress target = forward(refAt(first)).bits;
    WordAddress address = first;
    while (address < batchEnd) {
      const Object* object = objectAt(address);
      const Class& type = *object->type();
      const size_t words = objectWords(object, type);
      forward.updateFields(object, type);
      if (first >= youngBegin) *object->markAddress() &= ~mark::kSelfForwarded;
      const WordAddress moved = target + (address - first);
      if (target < youngBegin) starts.addObject(moved, moved + words);
      address += words;
    }
    std::memmove(objectAt(target)->addressAt<char>(0), objectAt(first), toBytes(address - first));
    first = address;
  }
}

void Compactor::finish() {
  const Space& old = generations.old;
  auto cardsUpTo = [&](WordAddress top) { return alignUp(top - old.begin(), kCardWords) / kCardWords; };
  uint8_t* cards = barrier::cardOf(objectAt(old.begin()));
  std::memset(cards, barrier::kCleanCard, cardsUpTo(old.top()));
  marks_.clear();
  for (size_t i = 0; i < spaces_.size(); i++) {
    uint32_t* targets = forward_.blockTargets;
    clearTable(targets + spaces_[i]->begin() / kBlockWords, targets + spaces_[i]->top() / kBlockWords);
    spaces_[i]->setTop(newTops_[i]);
  }
  if (generations.youngUsed() != 0) std::memset(cards, barrier::kDirtyCard, cardsUpTo(old.top()));
  if (!generations.to().isEmpty()) generations.fromIndex = 1 - generations.fromIndex;
}

size_t Compactor::run() {
  planOld();
  const WordAddress firstPromoted = newTops_[0];
  planYoung();
  updateRoots();
  clearDenseHoles();
  updateDensePrefix();
  for (const Space* space : spaces_) move(std::max(space->begin(), forward_.denseEnd), space->top());
  finish();
  return toBytes(newTops_[0] - firstPromoted);
}

}  // namespace

size_t compactLiveObjects(Marks& marks, bool thorough) {
  static auto* blockTargets = static_cast<uint32_t*>(generations.reserveTable(kBlockWords, sizeof(uint32_t)));
  return Compactor(marks, blockTargets, thorough).run();
}

}  // namespace siphon
