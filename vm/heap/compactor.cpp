#include "vm/heap/compactor.h"

#include <condition_variable>
#include <cstring>
#include <mutex>
#include <utility>

#include "vm/code/code_registry.h"
#include "vm/heap/compaction_plan.h"
#include "vm/heap/gc_threads.h"
#include "vm/heap/generations.h"
#include "vm/heap/object_scan.h"
#include "vm/heap/string_table.h"
#include "vm/thread/futex.h"

// Threads take the pieces in order. Updating a piece's references, which is most of the work, waits for nothing. Moving
// it waits until the pieces that lie where it goes have left.
namespace siphon {
namespace {

/// Which pieces have been dealt with.
class Progress {
 public:
  explicit Progress(std::span<const Piece> pieces) : pieces_(pieces), isDone_(pieces.size()) {}

  void awaitRoomFor(size_t index) {
    const Piece& piece = pieces_[index];
    auto hasRoom = [&] {
      const Piece& first = pieces_[firstUndone_];
      return &first == &piece ||
             std::pair(first.space, first.begin) >= std::pair(piece.targetSpace, piece.target + piece.liveWords);
    };
    if (spinUntil(hasRoom)) return;
    std::unique_lock lock(mutex_);
    hasAdvanced_.wait(lock, hasRoom);
  }

  void finish(size_t index) {
    const std::lock_guard lock(mutex_);
    isDone_[index] = true;
    size_t first = firstUndone_;
    while (first < isDone_.size() && isDone_[first]) first++;
    if (firstUndone_.exchange(first) != first) hasAdvanced_.notify_all();
  }

 private:
  const std::span<const Piece> pieces_;
  std::mutex mutex_;
  std::condition_variable hasAdvanced_;
  std::vector<bool> isDone_;
  std::atomic<size_t> firstUndone_ = 0;
};

[[gnu::always_inline]] inline void updateFields(const Object* object, const Class& type, const Forwarding& forward) {
  forEachRun(object, type, [&](Ref* slot, const Ref* end) __attribute__((always_inline)) {
    for (; slot < end; slot++) *slot = forward(*slot);
  });
}

void updateRoots(const Marks& marks, const Forwarding& forward) {
  auto update = [&](Ref* slot) { *slot = forward(*slot); };
  for (Ref* slot : marks.commonRoots) update(slot);
  MetadataUnit::forEach([&](MetadataUnit& unit) {
    if (unit.marked) unit.visitRoots(update);
  });
  CodeRegistry::visitAllObjects(update);

  auto updateIfAlive = [&](Ref* slot) {
    if (!marks.live.isSet(slot->bits)) return false;
    update(slot);
    return true;
  };
  GlobalHandles::sweepWeak(updateIfAlive);
  StringTable::sweepAll(updateIfAlive);
}

/// A dead object's class may be unloaded, so it must not be left for a walk to find.
void clearHoles(const Piece& piece, MarkBitmap live) {
  if (piece.liveWords == piece.end - piece.begin) return;
  for (WordAddress hole = piece.begin; (hole = live.nextClear(hole, piece.end)) < piece.end;) {
    const WordAddress holeEnd = live.nextSet(hole, piece.end);
    std::memset(objectAt(hole)->addressAt<char>(0), 0, toBytes(holeEnd - hole));
    generations.objectStarts.addHole(hole, holeEnd);
    hole = holeEnd;
  }
}

/// Chunks that refer to nothing that moves are not read.
void updateDense(const Piece& piece, const Marks& marks, const Forwarding forward) {
  for (WordAddress chunk = alignDown(piece.begin, Marks::kChunkWords); chunk < piece.startsEnd;
       chunk += Marks::kChunkWords) {
    if (marks.chunkOf(chunk).highestReference < forward.denseEnd) continue;
    forEachObjectIn(marks.firstBoundary(chunk), std::min(chunk + Marks::kChunkWords, piece.startsEnd),
                    [&](const Object* object, const Class& type) { updateFields(object, type, forward); });
  }
}

void updateMoving(const Piece& piece, const Forwarding forward) {
  constexpr size_t kBytesAhead = 2 * kKB;
  const ObjectStarts starts = generations.objectStarts;
  WordAddress target = piece.target;
  for (WordAddress address = piece.begin; (address = forward.live.nextSet(address, piece.end)) < piece.end;) {
    const Object* object = objectAt(address);
    __builtin_prefetch(object->addressAt<char>(kBytesAhead));
    const Class& type = *object->type();
    const size_t words = objectWords(object, type);
    updateFields(object, type, forward);
    if (piece.space != 0) *object->markAddress() &= ~mark::kSelfForwarded;
    if (piece.targetSpace == 0) starts.addObject(target, target + words);
    target += words;
    address += words;
  }
}

void move(const Piece& piece, MarkBitmap live) {
  WordAddress target = piece.target;
  for (WordAddress first = piece.begin; (first = live.nextSet(first, piece.end)) < piece.end;) {
    const size_t words = live.nextClear(first, piece.end) - first;
    std::memmove(objectAt(target)->addressAt<char>(0), objectAt(first), toBytes(words));
    target += words;
    first += words;
  }
}

void installTops(const CompactionPlan& plan) {
  const Space& old = generations.old;
  auto cardsUpTo = [&](WordAddress top) { return alignUp(top - old.begin(), kCardWords) / kCardWords; };
  uint8_t* cards = barrier::cardOf(objectAt(old.begin()));
  std::memset(cards, barrier::kCleanCard, cardsUpTo(old.top()));
  for (size_t i = 0; Space * space : generations.spaces()) space->setTop(plan.newTops[i++]);
  if (generations.youngUsed() != 0) std::memset(cards, barrier::kDirtyCard, cardsUpTo(old.top()));
  if (!generations.to().isEmpty()) generations.fromIndex = 1 - generations.fromIndex;
}

}  // namespace

size_t compactLiveObjects(Marks& marks, bool thorough) {
  const CompactionPlan plan(marks, thorough);
  // Sweeping reads dead objects, so it comes before they are overwritten.
  updateRoots(marks, plan.forward);
  Progress progress(plan.pieces);
  gc_threads::forEachIndex(plan.pieces.size(), [&](size_t index) {
    const Piece& piece = plan.pieces[index];
    if (piece.begin < plan.forward.denseEnd) {
      clearHoles(piece, marks.live);
      updateDense(piece, marks, plan.forward);
    } else {
      updateMoving(piece, plan.forward);
      progress.awaitRoomFor(index);
      move(piece, marks.live);
    }
    progress.finish(index);
  });
  marks.clear();
  installTops(plan);
  return toBytes(plan.promotedWords);
}

}  // namespace siphon
