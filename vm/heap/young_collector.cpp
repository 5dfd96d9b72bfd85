#include "vm/heap/young_collector.h"

#include <cstring>

#include "vm/code/code_registry.h"
#include "vm/heap/dirty_cards.h"
#include "vm/heap/generations.h"
#include "vm/heap/object_scan.h"
#include "vm/heap/roots.h"
#include "vm/heap/string_table.h"
#include "vm/heap/work_stack.h"

// Copying is depth first, from a stack of the slots that still refer to the spaces being emptied. That leaves an object
// next to its children, and needs no walk over the copies.
namespace siphon {
namespace {

constexpr uint32_t kOldestAge = mark::kAgeMask >> mark::kAgeShift;
/// Slots from cards are traced in batches, so that the objects they refer to are fetched together.
constexpr ptrdiff_t kSlotsPerDrain = 16;

/// Most objects are small, and are copied without a branch on their size; see Space::kOverrun.
[[gnu::always_inline]] inline void copyWords(Object* to, const Object* from, size_t words) {
  if (words <= Space::kOverrun) [[likely]] {
    std::memcpy(to->addressAt<char>(0), from, toBytes(Space::kOverrun));
  } else {
    std::memcpy(to->addressAt<char>(0), from, toBytes(words));
  }
}

/// All that the copy loop changes or reads for each slot. The loop works on a local copy, which stays in registers.
struct Frontier {
  bool isCollected(Ref ref) const { return ref.bits - collectedBegin < collectedWords; }

  [[gnu::always_inline]] void push(Ref* slot) {
    if (isCollected(*slot)) {
      __builtin_prefetch(slot->get(), 1);
      *stackTop++ = slot;
    }
  }
  /// Last first, so that the first is copied first.
  [[gnu::always_inline]] void pushRun(Ref* first, Ref* end) {
    while (end > first) push(--end);
  }

  uint32_t collectedBegin;
  uint32_t collectedWords;
  Ref** stackTop;
  WordAddress survivorTop;
  WordAddress oldTop;
};

class YoungCollector {
 public:
  YoungCollector(Ref** stack, int tenuringThreshold, int64_t softLifetimeMillis);
  YoungOutcome run();

 private:
  void scanDirtyCards();
  void scanRange(WordAddress begin, WordAddress end);
  /// Returns whether the slot refers to a young object afterwards.
  bool traceRoot(Ref* slot);
  bool updateIfAlive(Ref* slot) const;
  void drain();
  [[gnu::always_inline]] Ref evacuate(Frontier& frontier, Object* object, uint64_t header);

  Ref** const stackBase_;
  const uint32_t tenuringThreshold_;
  const WordAddress survivorEnd_ = generations.to().end();
  const WordAddress oldLimit_ = generations.old.limit();
  Frontier frontier_;
  ReferenceProcessor references_;
  YoungOutcome outcome_;
};

YoungCollector::YoungCollector(Ref** stack, int tenuringThreshold, int64_t softLifetimeMillis)
    : stackBase_(stack), tenuringThreshold_(tenuringThreshold), references_(softLifetimeMillis) {
  WordAddress begin = std::min(generations.eden.begin(), generations.from().begin());
  WordAddress end = std::max(generations.eden.top(), generations.from().top());
  frontier_ = {refAt(begin).bits, refAt(end - begin).bits, stack, generations.to().top(), generations.old.top()};
}

inline Ref YoungCollector::evacuate(Frontier& frontier, Object* object, uint64_t header) {
  const Class& type = *Compact<Class>::fromAddress(static_cast<uint32_t>(header));
  const size_t words = objectWords(object, type);
  const uint32_t age = (static_cast<uint32_t>(header >> 32) & mark::kAgeMask) >> mark::kAgeShift;

  Object* copy = object;
  if (age < tenuringThreshold_ && frontier.survivorTop + words <= survivorEnd_) {
    copy = objectAt(frontier.survivorTop);
    frontier.survivorTop += words;
    copyWords(copy, object, words);
    const uint32_t step = age < kOldestAge ? 1 : 0;
    *copy->markAddress() = static_cast<uint32_t>(header >> 32) + (step << mark::kAgeShift);
    outcome_.survivors[age + step] += toBytes(words);
  } else if (frontier.oldTop + words <= oldLimit_) [[likely]] {
    copy = objectAt(frontier.oldTop);
    generations.objectStarts.addObject(frontier.oldTop, frontier.oldTop + words);
    frontier.oldTop += words;
    copyWords(copy, object, words);
    outcome_.promoted[age] += toBytes(words);
  }
  if (copy != object) [[likely]] {
    object->set(0, uint64_t{mark::kForwarded} << 32 | Ref::to(copy).bits);
  } else {
    *object->markAddress() |= mark::kSelfForwarded;
    outcome_.promotionFailed = true;
  }

  forEachStrongRun(copy, type,
                   [&](Ref* first, Ref* end) __attribute__((always_inline)) { frontier.pushRun(first, end); });
  if (isReference(type)) [[unlikely]] {
    Ref* referent = referentSlot(copy);
    if (frontier.isCollected(*referent) && !references_.discover(copy, type.objectKind)) frontier.push(referent);
  }
  return Ref::to(copy);
}

void YoungCollector::drain() {
  Frontier frontier = frontier_;
  const WordAddress youngBegin = generations.youngBegin();
  while (frontier.stackTop != stackBase_) {
    Ref* slot = *--frontier.stackTop;
    Ref ref = *slot;
    const auto header = ref.get()->get<uint64_t>(0);
    const auto markWord = static_cast<uint32_t>(header >> 32);
    if ((markWord & mark::kLockMask) == mark::kForwarded) {
      ref = {static_cast<uint32_t>(header)};
    } else if ((markWord & mark::kSelfForwarded) == 0) [[likely]] {
      ref = evacuate(frontier, ref.get(), header);
    }
    *slot = ref;
    // The card table also covers the roots that lie below the heap.
    if (addressOf(slot) < youngBegin && ref.bits >= youngBegin) barrier::slotWritten(slot);
  }
  frontier_ = frontier;
}

bool YoungCollector::traceRoot(Ref* slot) {
  if (frontier_.isCollected(*slot)) {
    *frontier_.stackTop++ = slot;
    drain();
  }
  return generations.isYoung(*slot);
}

bool YoungCollector::updateIfAlive(Ref* slot) const {
  if (!frontier_.isCollected(*slot)) return true;
  const uint32_t markWord = *slot->get()->markAddress();
  if ((markWord & mark::kLockMask) != mark::kForwarded) return (markWord & mark::kSelfForwarded) != 0;
  *slot = slot->get()->get<Ref>(Object::kClassOffset);
  return true;
}

/// The referent of an old Reference counts as strong.
void YoungCollector::scanRange(WordAddress begin, WordAddress end) {
  Frontier frontier = frontier_;
  Ref* const low = objectAt(begin)->addressAt<Ref>(0);
  Ref* const high = objectAt(end)->addressAt<Ref>(0);
  auto pushClipped = [&](Ref* first, Ref* last) __attribute__((always_inline)) {
    frontier.pushRun(std::max(first, low), std::min(last, high));
  };
  forEachObjectIn(generations.objectStarts.firstFor(begin), end,
                  [&](Object* object, const Class& type)
                      __attribute__((always_inline)) { forEachRun(object, type, pushClipped); });
  frontier_.stackTop = frontier.stackTop;
}

/// Dirty cards are far apart, so the scan would wait for memory three times at each: it asks for all that ahead.
void YoungCollector::scanDirtyCards() {
  constexpr size_t kAhead = 6;
  const std::vector<CardRun> runs = takeDirtyCards(generations.old);
  const ObjectStarts starts = generations.objectStarts;
  for (size_t i = 0; i < runs.size(); i++) {
    if (i + 2 * kAhead < runs.size()) {
      starts.prefetch(runs[i + 2 * kAhead].begin);
      const WordAddress card = runs[i + kAhead].begin;
      __builtin_prefetch(objectAt(starts.firstFor(card)));
      for (size_t line = 0; line < kCardWords; line += toWords(kCacheLineSize))
        __builtin_prefetch(objectAt(card + line));
    }
    scanRange(runs[i].begin, runs[i].end);
    if (frontier_.stackTop - stackBase_ >= kSlotsPerDrain) drain();
  }
  drain();
}

YoungOutcome YoungCollector::run() {
  auto trace = [this](Ref* slot) { return traceRoot(slot); };
  auto update = [this](Ref* slot) { return updateIfAlive(slot); };
  auto traceStrong = [this](Ref* slot) { traceRoot(slot); };
  scanDirtyCards();
  visitCommonRoots(traceStrong, [](Method& /*method*/, CompiledMethod* /*code*/) {});
  MetadataUnit::visitYoungRoots(trace);
  CodeRegistry::visitYoungObjects(trace);
  references_.process(update, traceStrong);
  GlobalHandles::sweepWeak(update);
  StringTable::sweepYoung(update);
  CodeRegistry::freeRetiredCode();

  generations.old.setTop(frontier_.oldTop);
  generations.to().setTop(frontier_.survivorTop);
  if (!outcome_.promotionFailed) {
    generations.eden.setTop(generations.eden.begin());
    generations.from().setTop(generations.from().begin());
    generations.fromIndex = 1 - generations.fromIndex;
  }
  return outcome_;
}

}  // namespace

YoungOutcome collectYoung(int tenuringThreshold, int64_t softLifetimeMillis) {
  // Each slot of a young object, or of one batch from cards, is pushed at most once.
  static const WorkStack stack((flags.MaxNewSize + 2 * toBytes(CardRun::kMaxWords)) / sizeof(Ref) * sizeof(Ref*));
  YoungOutcome outcome = YoungCollector(stack.base<Ref*>(), tenuringThreshold, softLifetimeMillis).run();
  stack.trim();
  return outcome;
}

}  // namespace siphon
