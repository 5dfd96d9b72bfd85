#include "vm/heap/dirty_cards.h"

#include <emmintrin.h>

#include <bit>
#include <cstring>

namespace siphon {
namespace {

constexpr size_t kCardsPerStep = CardRun::kMaxWords / kCardWords;

/// One bit for each card of a step.
uint64_t dirtyCardsAt(const uint8_t* cards) {
  static_assert(barrier::kCleanCard == 0 && barrier::kDirtyCard == 1 && kCardsPerStep == 4 * sizeof(__m128i));
  const auto* step = reinterpret_cast<const __m128i*>(cards);
  auto bitsOf = [](__m128i bytes) { return static_cast<uint64_t>(_mm_movemask_epi8(_mm_slli_epi64(bytes, 7))); };
  if (bitsOf(step[0] | step[1] | step[2] | step[3]) == 0) return 0;
  return bitsOf(step[0]) | bitsOf(step[1]) << 16 | bitsOf(step[2]) << 32 | bitsOf(step[3]) << 48;
}

}  // namespace

std::vector<CardRun> takeDirtyCards(const Space& space) {
  std::vector<CardRun> runs;
  const WordAddress top = space.top();
  for (WordAddress step = space.begin(); step < top; step += CardRun::kMaxWords) {
    uint8_t* cards = barrier::cardOf(objectAt(step));
    uint64_t dirty = dirtyCardsAt(cards);
    if (dirty != 0) std::memset(cards, barrier::kCleanCard, kCardsPerStep);
    while (dirty != 0) {
      const int first = std::countr_zero(dirty);
      const WordAddress begin = step + first * kCardWords;
      const WordAddress end = begin + std::countr_one(dirty >> first) * kCardWords;
      runs.push_back({refAt(begin).bits, refAt(std::min(end, top)).bits});
      // The carry runs through the lowest ones.
      dirty &= dirty + (uint64_t{1} << first);
    }
  }
  return runs;
}

}  // namespace siphon
