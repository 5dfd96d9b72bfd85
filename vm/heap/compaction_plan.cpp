#include "vm/heap/compaction_plan.h"

#include <bit>

#include "vm/heap/gc_threads.h"
#include "vm/heap/generations.h"
#include "vm/heap/object_scan.h"

namespace siphon {
namespace {

constexpr size_t kBlockWords = MarkBitmap::kBlockWords;
/// A piece is updated and then moved, and stays in the second-level cache in between.
constexpr size_t kPieceWords = 8 * Marks::kChunkWords;
/// Holes may take one part in this many of the dense prefix.
constexpr size_t kLiveWordsPerDeadWord = 32;

uint32_t* blockTargets() {
  static auto* table = static_cast<uint32_t*>(generations.reserveTable(kBlockWords, sizeof(uint32_t)));
  return table;
}

/// The pieces of a space follow one another without a gap.
std::vector<Piece> cutIntoPieces(const Marks& marks) {
  std::vector<Piece> pieces;
  for (int index = 0; const Space* space : generations.spaces()) {
    for (WordAddress cut = space->begin(); cut < space->top(); cut += kPieceWords) {
      const WordAddress nextCut = std::min(cut + kPieceWords, space->top());
      const WordAddress begin = marks.firstBoundary(cut);
      const WordAddress end = nextCut < space->top() ? marks.firstBoundary(nextCut) : nextCut;
      if (begin < nextCut) pieces.push_back({index, begin, end, nextCut});
    }
    index++;
  }
  gc_threads::forEachIndex(pieces.size(),
                           [&](size_t i) { pieces[i].liveWords = marks.live.count(pieces[i].begin, pieces[i].end); });
  return pieces;
}

WordAddress findDenseEnd(std::span<const Piece> pieces, bool thorough) {
  const WordAddress begin = generations.old.begin();
  WordAddress denseEnd = begin;
  size_t deadWords = 0;
  for (const Piece& piece : pieces) {
    if (piece.space != 0) break;
    const size_t deadHere = piece.end - piece.begin - piece.liveWords;
    deadWords += deadHere;
    const size_t allowed = thorough ? 0 : (piece.end - begin) / kLiveWordsPerDeadWord;
    if (deadWords <= allowed && deadHere < piece.liveWords) denseEnd = piece.end;
  }
  return denseEnd;
}

/// Takes off the front of a piece as much as fits in `room`. The objects that start in one block stay together.
Piece takeFront(Piece& piece, size_t room, MarkBitmap live) {
  Piece front = piece;
  front.liveWords = 0;
  size_t words = 0;
  WordAddress lastBlock = 0;
  for (WordAddress address = piece.begin; words <= room;) {
    address = live.nextSet(address, piece.end);
    if (const WordAddress block = alignDown(address, kBlockWords); block != lastBlock) {
      front.end = address;
      front.startsEnd = lastBlock = block;
      front.liveWords = words;
    }
    const size_t size = objectWords(objectAt(address), *objectAt(address)->type());
    words += size;
    address += size;
  }
  piece.begin = front.end;
  piece.liveWords -= front.liveWords;
  return front;
}

void assignBlocks(const Piece& piece, const Forwarding& forward) {
  WordAddress target = piece.target - forward.live.countBefore(piece.begin);
  for (WordAddress block = alignDown(piece.begin, kBlockWords); block < piece.startsEnd; block += kBlockWords) {
    forward.blockTargets[block / kBlockWords] = static_cast<uint32_t>(target);
    target += std::popcount(forward.live.block(block));
  }
}

}  // namespace

CompactionPlan::CompactionPlan(const Marks& marks, bool thorough) : forward{marks.live, blockTargets(), 0} {
  const std::array<Space*, 4> spaces = generations.spaces();
  for (size_t i = 0; i < spaces.size(); i++) {
    oldTops[i] = spaces[i]->top();
    newTops[i] = spaces[i]->begin();
  }
  const std::vector<Piece> cut = cutIntoPieces(marks);
  newTops[0] = forward.denseEnd = findDenseEnd(cut, thorough);

  int filling = 0;
  auto room = [&] { return spaces[filling]->limit() - newTops[filling]; };
  auto place = [&](Piece piece) {
    if (piece.liveWords == 0) return;
    piece.targetSpace = filling;
    piece.target = newTops[filling];
    newTops[filling] += piece.liveWords;
    if (filling == 0 && piece.space != 0) promotedWords += piece.liveWords;
    pieces.push_back(piece);
  };
  for (Piece piece : cut) {
    if (piece.begin < forward.denseEnd) {
      pieces.push_back(piece);
      continue;
    }
    // At worst a piece slides down within its own space.
    for (; piece.liveWords > room(); filling++) place(takeFront(piece, room(), marks.live));
    place(piece);
  }
  gc_threads::forEachIndex(pieces.size(), [&](size_t i) {
    if (pieces[i].begin >= forward.denseEnd) assignBlocks(pieces[i], forward);
  });
}

CompactionPlan::~CompactionPlan() {
  for (size_t i = 0; const Space* space : generations.spaces()) {
    clearTable(forward.blockTargets + space->begin() / kBlockWords, forward.blockTargets + oldTops[i++] / kBlockWords);
  }
}

}  // namespace siphon
