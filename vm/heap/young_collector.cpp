#include "vm/heap/young_collector.h"

#include <cstring>

#include "vm/code/code_registry.h"
#include "vm/heap/copy_buffer.h"
#include "vm/heap/dirty_cards.h"
#include "vm/heap/gc_threads.h"
#include "vm/heap/generations.h"
#include "vm/heap/object_scan.h"
#include "vm/heap/roots.h"
#include "vm/heap/string_table.h"
#include "vm/heap/tracer.h"

// Copying is depth first, from a stack of the slots that still refer to the spaces being emptied. That leaves an object
// next to its children, and needs no walk over the copies. The thread that forwards an object copies and scans it; the
// others need only its new address, so none waits.
namespace siphon {
namespace {

constexpr uint32_t kOldestAge = mark::kAgeMask >> mark::kAgeShift;
/// Slots from cards are traced in batches, so that the objects they refer to are fetched together.
constexpr size_t kSlotsPerDrain = 16;
/// Copying this much counts as one more task.
constexpr size_t kWordsPerTask = 32;

/// Eden and the from space.
struct CollectedRange {
  static CollectedRange now() {
    const WordAddress begin = std::min(generations.eden.begin(), generations.from().begin());
    const WordAddress end = std::max(generations.eden.top(), generations.from().top());
    return {refAt(begin).bits, refAt(end - begin).bits};
  }
  bool contains(Ref ref) const { return ref.bits - begin < words; }

  uint32_t begin;
  uint32_t words;
};

/// Where an object of the collected spaces has been put, or null if it has not been reached.
[[gnu::always_inline]] inline Ref placeOf(Ref ref, uint64_t header) {
  const auto markWord = static_cast<uint32_t>(header >> 32);
  if ((markWord & mark::kLockMask) == mark::kForwarded) return {static_cast<uint32_t>(header)};
  return (markWord & mark::kSelfForwarded) != 0 ? ref : Ref{};
}

std::atomic_ref<uint64_t> headerOf(Ref ref) { return std::atomic_ref(*ref.get()->addressAt<uint64_t>(0)); }

/// What the threads of one collection share.
struct YoungCollection {
  const uint32_t tenuringThreshold;
  ReferenceProcessor references;
  const CollectedRange collected = CollectedRange::now();
  TaskExchange exchange{};
  std::mutex outcomeMutex{};
  YoungOutcome outcome{};
};

class Copier final : public Tracer {
 public:
  explicit Copier(YoungCollection& collection) : Tracer(collection.exchange), collection_(collection) {}
  ~Copier();

  /// Returns whether the slot refers to a young object afterwards.
  bool traceRoot(Ref* slot);
  void scanCards(std::span<const CardRun> runs);

 private:
  void runBatch() override;
  void scanRange(WordAddress begin, WordAddress end);
  [[gnu::always_inline]] void pushRun(Task*& top, Ref* first, Ref* end);
  /// Returns the object's new address, and takes the work that it has done off `budget`.
  [[gnu::always_inline]] Ref evacuate(Task*& top, Ref ref, bool isShared, ptrdiff_t& budget);

  YoungCollection& collection_;
  const CollectedRange collected_ = collection_.collected;
  const uint32_t tenuringThreshold_ = collection_.tenuringThreshold;
  CopyBuffer survivors_{generations.to(), generations.to().end()};
  CopyBuffer old_{generations.old, generations.old.limit()};
  ReferenceFinder references_{collection_.references};
  YoungOutcome outcome_;
};

Copier::~Copier() {
  const std::lock_guard lock(collection_.outcomeMutex);
  YoungOutcome& total = collection_.outcome;
  for (size_t age = 0; age <= kOldestAge; age++) {
    total.survivors[age] += outcome_.survivors[age];
    total.promoted[age] += outcome_.promoted[age];
  }
  total.promotionFailed |= outcome_.promotionFailed;
}

/// Last first, so that the first is copied first.
inline void Copier::pushRun(Task*& top, Ref* first, Ref* end) {
  if (end - first > Task::kLongestScan) [[unlikely]] {
    top = stack_.pushLongRun(top, first, end);
    return;
  }
  top = stack_.withRoom(top, Task::kLongestScan);
  for (const CollectedRange collected = collected_; end > first;) {
    if (collected.contains(*--end)) {
      // The first and the last word that evacuate() reads of a small object.
      __builtin_prefetch(end->get(), 1);
      __builtin_prefetch(end->get()->addressAt<char>(toBytes(Space::kOverrun - 1)));
      *top++ = Task::at(end);
    }
  }
}

inline Ref Copier::evacuate(Task*& top, Ref ref, bool isShared, ptrdiff_t& budget) {
  uint64_t header = headerOf(ref).load(std::memory_order_relaxed);
  if (const Ref place = placeOf(ref, header); !place.isNull()) return place;
  const Class& type = *Compact<Class>::fromAddress(static_cast<uint32_t>(header));
  const size_t words = objectWords(ref.get(), type);
  const uint32_t age = (static_cast<uint32_t>(header >> 32) & mark::kAgeMask) >> mark::kAgeShift;

  WordAddress address = age < tenuringThreshold_ ? survivors_.take(words) : 0;
  const bool staysYoung = address != 0;
  if (!staysYoung) address = old_.take(words);
  CopyBuffer& buffer = staysYoung ? survivors_ : old_;
  const uint64_t forwarding =
      address != 0 ? uint64_t{mark::kForwarded} << 32 | address : header | uint64_t{mark::kSelfForwarded} << 32;
  if (!isShared) {
    headerOf(ref).store(forwarding, std::memory_order_relaxed);
  } else if (uint64_t found = header; !headerOf(ref).compare_exchange_strong(found, forwarding)) [[unlikely]] {
    if (address != 0) buffer.putBack(address, words);
    return placeOf(ref, found);
  }

  Object* copy = ref.get();
  if (address != 0) [[likely]] {
    copy = objectAt(address);
    // Most objects are small, and are copied without a branch on their size.
    if (words <= Space::kOverrun && buffer.mayOverrun(address)) [[likely]] {
      std::memcpy(copy->addressAt<char>(Object::kHeaderSize), ref.get()->addressAt<char>(Object::kHeaderSize),
                  toBytes(Space::kOverrun) - Object::kHeaderSize);
    } else {
      std::memcpy(copy->addressAt<char>(0), ref.get(), toBytes(words));
      budget -= static_cast<ptrdiff_t>(words / kWordsPerTask);
    }
    if (staysYoung) {
      const uint64_t step = age < kOldestAge ? 1 : 0;
      header += step << (32 + mark::kAgeShift);
      outcome_.survivors[age + step] += toBytes(words);
    } else {
      generations.objectStarts.addObject(address, address + words);
      outcome_.promoted[age] += toBytes(words);
    }
    copy->set(0, header);
  } else {
    outcome_.promotionFailed = true;
  }

  forEachStrongRun(copy, type, [&](Ref* first, Ref* end) __attribute__((always_inline)) { pushRun(top, first, end); });
  if (isReference(type)) [[unlikely]] {
    Ref* referent = referentSlot(copy);
    if (collected_.contains(*referent) && !references_.discover(copy, type.objectKind)) {
      pushRun(top, referent, referent + 1);
    }
  }
  return Ref::to(copy);
}

void Copier::runBatch() {
  const bool isShared = gc_threads::isShared();
  const WordAddress youngBegin = generations.youngBegin();
  Task* top = stack_.top;
  for (ptrdiff_t budget = batchSize_; budget > 0 && top != stack_.bottom(); budget--) {
    const Task task = *--top;
    if (task.isRun()) [[unlikely]] {
      const std::span<Ref> run = stack_.splitRun(top, task);
      // This part, and the one that comes next.
      for (ptrdiff_t i = 0; i < 2 * Task::kLongestScan; i += kCacheLineSize / sizeof(Ref))
        __builtin_prefetch(run.data() + i);
      pushRun(top, run.data(), run.data() + run.size());
      continue;
    }
    Ref* slot = task.address<Ref>();
    const Ref moved = evacuate(top, *slot, isShared, budget);
    *slot = moved;
    if (addressOf(slot) < youngBegin && moved.bits >= youngBegin) barrier::slotWritten(slot);
  }
  stack_.top = top;
}

bool Copier::traceRoot(Ref* slot) {
  if (collected_.contains(*slot)) {
    ptrdiff_t unusedBudget = 0;
    *slot = evacuate(stack_.top, *slot, gc_threads::isShared(), unusedBudget);
    drain();
  }
  return generations.isYoung(*slot);
}

/// The referent of an old Reference counts as strong.
void Copier::scanRange(WordAddress begin, WordAddress end) {
  Task* top = stack_.top;
  Ref* const low = objectAt(begin)->addressAt<Ref>(0);
  Ref* const high = objectAt(end)->addressAt<Ref>(0);
  auto pushClipped = [&](Ref* first, Ref* last)
                         __attribute__((always_inline)) { pushRun(top, std::max(first, low), std::min(last, high)); };
  forEachObjectIn(generations.objectStarts.firstFor(begin), end,
                  [&](Object* object, const Class& type)
                      __attribute__((always_inline)) { forEachRun(object, type, pushClipped); });
  stack_.top = top;
}

/// Dirty cards are far apart, so the scan would wait for memory three times at each: it asks for all that ahead.
void Copier::scanCards(std::span<const CardRun> runs) {
  constexpr size_t kAhead = 6;
  const ObjectStarts starts = generations.objectStarts;
  // An index before the first run wraps round, and so is past the last.
  for (size_t farthest = 0; farthest < runs.size() + 2 * kAhead; farthest++) {
    if (farthest < runs.size()) starts.prefetch(runs[farthest].begin);
    if (const size_t i = farthest - kAhead; i < runs.size()) {
      const WordAddress card = runs[i].begin;
      __builtin_prefetch(objectAt(starts.firstFor(card)));
      for (size_t line = 0; line < kCardWords; line += toWords(kCacheLineSize))
        __builtin_prefetch(objectAt(card + line));
    }
    if (const size_t i = farthest - 2 * kAhead; i < runs.size()) scanRange(runs[i].begin, runs[i].end);
    if (stack_.size() >= kSlotsPerDrain) drain();
  }
  drain();
}

void traceRoots(Copier& copier) {
  auto trace = [&](Ref* slot) { return copier.traceRoot(slot); };
  visitCommonRoots([&](Ref* slot) { copier.traceRoot(slot); }, [](Method& /*method*/, CompiledMethod* /*code*/) {});
  MetadataUnit::visitYoungRoots(trace);
  CodeRegistry::visitYoungObjects(trace);
}

/// Only the leader can walk the roots, so if it has called a helper it leaves the cards until it has done that.
void copyAllReachable(YoungCollection& collection) {
  DirtyCards cards(generations.old);
  gc_threads::run([&](bool isLeader) {
    Copier copier(collection);
    std::vector<CardRun> runs;
    bool hasRoots = isLeader;
    for (bool hasCards = true; hasCards;) {
      hasCards = cards.takeSome(runs);
      if (hasCards) gc_threads::callHelper();
      copier.scanCards(runs);
      if ((!hasCards || gc_threads::isShared()) && std::exchange(hasRoots, false)) traceRoots(copier);
    }
    copier.drainAll();
  });
}

}  // namespace

YoungOutcome collectYoung(int tenuringThreshold, int64_t softLifetimeMillis) {
  YoungCollection collection{static_cast<uint32_t>(tenuringThreshold), ReferenceProcessor(softLifetimeMillis)};
  copyAllReachable(collection);

  auto updateIfAlive = [&](Ref* slot) {
    if (!collection.collected.contains(*slot)) return true;
    const Ref place = placeOf(*slot, headerOf(*slot).load(std::memory_order_relaxed));
    if (!place.isNull()) *slot = place;
    return !place.isNull();
  };
  collection.references.process(updateIfAlive, [&](std::span<Object* const> references) {
    gc_threads::run([&](bool isLeader) {
      Copier copier(collection);
      for (size_t i = 0; isLeader && i < references.size(); i++) copier.traceRoot(referentSlot(references[i]));
      copier.drainAll();
    });
  });
  GlobalHandles::sweepWeak(updateIfAlive);
  StringTable::sweepYoung(updateIfAlive);
  CodeRegistry::freeRetiredCode();

  for (Space* filled : {&generations.old, &generations.to()}) filled->setTop(filled->top());
  if (!collection.outcome.promotionFailed) {
    generations.eden.setTop(generations.eden.begin());
    generations.from().setTop(generations.from().begin());
    generations.fromIndex = 1 - generations.fromIndex;
  }
  return collection.outcome;
}

}  // namespace siphon
