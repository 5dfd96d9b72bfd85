#include "vm/heap/dirty_cards.h"

#include <emmintrin.h>

#include <bit>
#include <cstring>

namespace siphon {
namespace {

constexpr size_t kCardsPerStep = 64;
constexpr size_t kStepWords = kCardsPerStep * kCardWords;
/// A stripe is small enough to share the work out, and large enough to be worth claiming when it is clean.
constexpr size_t kLeastStripes = 256;
constexpr size_t kLongestStripe = toWords(4 * kMB);
/// Enough to prefetch well.
constexpr size_t kCardsPerDeal = 128;
constexpr int kStripesPerDeal = 64;

/// One bit for each card of a step.
uint64_t dirtyCardsAt(const uint8_t* cards) {
  static_assert(barrier::kCleanCard == 0 && barrier::kDirtyCard == 1 && kCardsPerStep == 4 * sizeof(__m128i));
  const auto* step = reinterpret_cast<const __m128i*>(cards);
  auto bitsOf = [](__m128i bytes) { return static_cast<uint64_t>(_mm_movemask_epi8(_mm_slli_epi64(bytes, 7))); };
  if (bitsOf(step[0] | step[1] | step[2] | step[3]) == 0) return 0;
  return bitsOf(step[0]) | bitsOf(step[1]) << 16 | bitsOf(step[2]) << 32 | bitsOf(step[3]) << 48;
}

/// `from` is at a step. Returns the number of dirty cards.
size_t takeRuns(WordAddress from, WordAddress top, std::vector<CardRun>& runs) {
  size_t count = 0;
  uint8_t* cards = barrier::cardOf(objectAt(from));
  for (WordAddress step = from; step < top; step += kStepWords, cards += kCardsPerStep) {
    uint64_t dirty = dirtyCardsAt(cards);
    if (dirty == 0) continue;
    std::memset(cards, barrier::kCleanCard, kCardsPerStep);
    count += std::popcount(dirty);
    while (dirty != 0) {
      const int first = std::countr_zero(dirty);
      const WordAddress begin = step + first * kCardWords;
      const WordAddress end = begin + std::countr_one(dirty >> first) * kCardWords;
      runs.push_back({refAt(begin).bits, refAt(std::min(end, top)).bits});
      // The carry runs through the lowest ones.
      dirty &= dirty + (uint64_t{1} << first);
    }
  }
  return count;
}

}  // namespace

DirtyCards::DirtyCards(const Space& space)
    : next_(space.begin()),
      end_(alignDown(space.top(), kStepWords)),
      stripeWords_(std::min(alignUp(toWords(space.used()) / kLeastStripes + 1, kStepWords), kLongestStripe)) {
  takeRuns(end_, space.top(), atTop_);
}

bool DirtyCards::takeSome(std::vector<CardRun>& runs) {
  runs.clear();
  size_t cards = 0;
  for (int stripes = 0; cards < kCardsPerDeal && stripes < kStripesPerDeal; stripes++) {
    const WordAddress begin = next_.fetch_add(stripeWords_);
    const WordAddress end = begin + stripeWords_;
    cards += takeRuns(begin, std::min(end, end_), runs);
    if (end <= end_) continue;
    if (begin <= end_) runs.insert(runs.end(), atTop_.begin(), atTop_.end());
    return false;
  }
  return true;
}

}  // namespace siphon
