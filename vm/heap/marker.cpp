#include "vm/heap/marker.h"

#include "vm/code/code_registry.h"
#include "vm/heap/gc_threads.h"
#include "vm/heap/generations.h"
#include "vm/heap/object_scan.h"
#include "vm/heap/roots.h"
#include "vm/heap/tracer.h"

// An object is marked when it is scanned. An atomic instruction for each would cost more than all the rest, so a thread
// gathers the bits of one block of the bitmap before it writes them. Two threads may then scan the same object, which
// does no harm but to a Reference: those are claimed. And an object may be pushed many times, so on a deep stack all
// are claimed as they are pushed, which bounds it by the number of objects.
namespace siphon {
namespace {

constexpr size_t kBlockWords = MarkBitmap::kBlockWords;
constexpr size_t kDeepStack = size_t{64} << 10;
constexpr size_t kDeepStackUnderStress = 16;
/// In a task: the object's first bit was set when it was pushed.
constexpr uint64_t kClaimed = 1;

/// The bitmap as one thread sees it, with the bits that it has not written yet.
class MarkWriter {
 public:
  explicit MarkWriter(const Marks& marks) : marks_(marks), live_(marks.live) {}
  MarkWriter(const MarkWriter&) = delete;
  ~MarkWriter() { flush(); }

  [[gnu::always_inline]] bool isSet(WordAddress address) const {
    const uint64_t own = address - block_ < kBlockWords ? bits_ : 0;
    return ((live_.block(address) | own) >> address % kBlockWords & 1) != 0;
  }

  [[gnu::always_inline]] void set(WordAddress begin, size_t words) {
    if (begin - block_ >= kBlockWords) moveTo(alignDown(begin, kBlockWords));
    const WordAddress end = begin + words;
    uint64_t bits = MarkBitmap::kAll << begin % kBlockWords;
    for (; end - block_ > kBlockWords; bits = MarkBitmap::kAll) {
      bits_ |= bits;
      moveTo(block_ + kBlockWords);
      if (block_ % Marks::kChunkWords == 0) [[unlikely]]
        std::atomic_ref(marks_.chunkOf(block_).spillEnd).store(refAt(end).bits, std::memory_order_relaxed);
    }
    bits_ |= bits & MarkBitmap::kAll >> (block_ + kBlockWords - end);
  }

 private:
  [[gnu::always_inline]] void flush() const { live_.add(block_, bits_, isShared_); }
  [[gnu::always_inline]] void moveTo(WordAddress block) {
    flush();
    block_ = block;
    bits_ = 0;
  }

  const Marks& marks_;
  const MarkBitmap live_;
  const bool isShared_ = gc_threads::isShared();
  WordAddress block_ = generations.old.begin();
  uint64_t bits_ = 0;
};

/// What the threads of one marking share.
struct Marking {
  Marks& marks;
  ReferenceProcessor references;
  TaskExchange exchange{};
};

constexpr size_t kQueueSize = 16;

struct PrefetchQueue {
  std::array<Task, kQueueSize> tasks;
  size_t head;
  size_t tail;
  Task lastScanned;
};

class Marker final : public Tracer {
 public:
  explicit Marker(Marking& marking)
      : Tracer(marking.exchange), marks_(marking.marks), references_(marking.references) {}

  void pushRoot(Ref ref) {
    if (!ref.isNull() && !marks_.live.isSet(ref.bits)) stack_.push(Task::at(ref.get()));
  }
  void pushRoots();

 private:
  void runBatch() override;
  void scanObjects();
  void markUnit(MetadataUnit& unit);
  void pushRootsOfUnits();
  /// Returns the highest reference.
  [[gnu::always_inline]] uint32_t pushRun(Task*& top, const MarkWriter& writer, const Ref* first, const Ref* end);
  [[gnu::always_inline]] void scan(Task*& top, MarkWriter& writer, Task task);
  /// For the rare objects that keep a unit alive or have a referent. Returns whether the referent is to be marked.
  [[gnu::noinline]] bool scanSpecial(Object* object, const Class& type, bool isClaimed);
  [[gnu::always_inline]] void noteReferencesUpTo(const Object* object, uint32_t highest) const;

  Marks& marks_;
  const MarkBitmap live_ = marks_.live;
  /// Marked, but their roots are not yet.
  std::vector<MetadataUnit*> unscannedUnits_;
  ReferenceFinder references_;
  PrefetchQueue waiting_{};
  bool isDeep_ = false;
};

void Marker::markUnit(MetadataUnit& unit) {
  const std::atomic_ref marked(unit.marked);
  if (!marked.load(std::memory_order_relaxed) && !marked.exchange(true)) unscannedUnits_.push_back(&unit);
}

void Marker::pushRootsOfUnits() {
  for (MetadataUnit* unit : unscannedUnits_) unit->visitRoots([&](const Ref* slot) { pushRoot(*slot); });
  unscannedUnits_.clear();
}

inline void Marker::noteReferencesUpTo(const Object* object, uint32_t highest) const {
  // Rounded up, so that the bound seldom changes.
  constexpr uint32_t kSlack = Marks::kChunkWords - 1;
  const std::atomic_ref bound(marks_.chunkOf(addressOf(object)).highestReference);
  for (uint32_t seen = bound.load(std::memory_order_relaxed); highest > seen;) {
    if (bound.compare_exchange_weak(seen, highest | kSlack)) break;
  }
}

bool Marker::scanSpecial(Object* object, const Class& type, bool isClaimed) {
  markUnit(*type.unit);
  if (type.objectKind == ObjectKind::kMirror) {
    if (const Class* described = classOfMirror(object)) markUnit(*described->unit);
  } else if (type.objectKind == ObjectKind::kClassLoader) {
    if (auto* unit = object->get<MetadataUnit*>(offsets.ClassLoader_vmUnit)) markUnit(*unit);
  } else if (isReference(type) && (isClaimed || live_.claim(addressOf(object)))) {
    // Its fields may yet be written.
    noteReferencesUpTo(object, UINT32_MAX);
    const Ref referent = *referentSlot(object);
    return !referent.isNull() && !live_.isSet(referent.bits) && !references_.discover(object, type.objectKind);
  }
  return false;
}

inline uint32_t Marker::pushRun(Task*& top, const MarkWriter& writer, const Ref* first, const Ref* end) {
  if (end - first > Task::kLongestScan) [[unlikely]] {
    top = stack_.pushLongRun(top, first, end);
    return UINT32_MAX;
  }
  top = stack_.withRoom(top, Task::kLongestScan);
  uint32_t highest = 0;
  while (end > first) {
    const Ref ref = *--end;
    highest = std::max(highest, ref.bits);
    if (ref.isNull()) continue;
    if (!isDeep_) [[likely]] {
      *top++ = Task::at(ref.get());
    } else if (!writer.isSet(ref.bits) && live_.claim(ref.bits)) {
      *top++ = {Task::at(ref.get()).bits | kClaimed};
    }
  }
  return highest;
}

inline void Marker::scan(Task*& top, MarkWriter& writer, Task task) {
  Object* object = objectAt(toWords(task.bits));
  const bool isClaimed = (task.bits & kClaimed) != 0;
  if (!isClaimed && writer.isSet(addressOf(object))) return;
  const Class& type = *object->type();
  if (type.isUnloadable || type.objectKind >= ObjectKind::kMirror) [[unlikely]] {
    if (scanSpecial(object, type, isClaimed)) pushRun(top, writer, referentSlot(object), referentSlot(object) + 1);
  }
  writer.set(addressOf(object), objectWords(object, type));
  uint32_t highest = 0;
  forEachStrongRun(object, type, [&](const Ref* first, const Ref* end) __attribute__((always_inline)) {
    highest = std::max(highest, pushRun(top, writer, first, end));
  });
  noteReferencesUpTo(object, highest);
}

/// Marking is depth first, as young collections lay objects out, so the next object is often close to the last. Those
/// that are not wait in a short queue, so that their cache misses overlap.
void Marker::scanObjects() {
  constexpr uint64_t kNearBytes = 256;
  MarkWriter writer(marks_);
  Task* top = stack_.top;
  auto [queue, head, tail, last] = waiting_;
  // The queue outlasts a batch only while the stack has tasks, and so another batch is sure to follow.
  for (ptrdiff_t budget = batchSize_; top != stack_.bottom() ? budget > 0 : head != tail;) {
    if (top == stack_.bottom() || tail - head == kQueueSize) {
      last = queue[head++ % kQueueSize];
    } else if (const Task next = *--top; next.bits - last.bits < kNearBytes) {
      last = next;
    } else if (next.isRun()) [[unlikely]] {
      const std::span<Ref> run = stack_.splitRun(top, next);
      pushRun(top, writer, run.data(), run.data() + run.size());
      budget--;
      continue;
    } else {
      live_.prefetch(addressOf(next.address<char>()));
      __builtin_prefetch(next.address<char>());
      __builtin_prefetch(next.address<char>() + kCacheLineSize);
      queue[tail++ % kQueueSize] = next;
      continue;
    }
    scan(top, writer, last);
    budget--;
  }
  stack_.top = top;
  waiting_ = {queue, head, tail, last};
}

void Marker::runBatch() {
  isDeep_ = stack_.size() > (flags.StressGCThreads ? kDeepStackUnderStress : kDeepStack);
  scanObjects();
  pushRootsOfUnits();
}

void Marker::pushRoots() {
  MetadataUnit::forEach([&](MetadataUnit& unit) {
    unit.marked = false;
    if (unit.isPermanent() || unit.holder == nullptr || !flags.ClassUnloading) markUnit(unit);
  });
  auto pushSlot = [&](Ref* slot) {
    marks_.commonRoots.push_back(slot);
    pushRoot(*slot);
  };
  visitCommonRoots(pushSlot, [&](const Method& method, const CompiledMethod* code) {
    markUnit(*method.holder->unit);
    for (uint32_t i = 0; code != nullptr && i < code->objectCount(); i++) pushRoot(*code->objectSlot(i));
  });
  pushRootsOfUnits();
}

/// Marks all that can be reached from the roots that `push` gives to the leader.
void markFrom(Marking& marking, FunctionRef<void(Marker&)> push) {
  gc_threads::run([&](bool isLeader) {
    Marker marker(marking);
    if (isLeader) push(marker);
    marker.drainAll();
  });
}

}  // namespace

Marks& Marks::get() {
  static auto* marks = new Marks{MarkBitmap(generations.reserveTable(kBlockWords, sizeof(uint64_t))),
                                 static_cast<Chunk*>(generations.reserveTable(kChunkWords, sizeof(Chunk))),
                                 {}};
  return *marks;
}

void Marks::clear() {
  for (const Space* space : generations.spaces()) {
    live.clear(space->begin(), space->top());
    clearTable(&chunkOf(space->begin()), &chunkOf(space->top()) + 1);
  }
  commonRoots = {};
}

void markLiveObjects(Marks& marks, int64_t softLifetimeMillis) {
  marks.live.populate(generations.old.begin(), generations.old.top());
  Marking marking{marks, ReferenceProcessor(softLifetimeMillis)};
  markFrom(marking, [](Marker& marker) { marker.pushRoots(); });
  marking.references.process([&](const Ref* slot) { return marks.live.isSet(slot->bits); },
                             [&](std::span<Object* const> references) {
                               markFrom(marking, [&](Marker& marker) {
                                 for (const Object* reference : references) marker.pushRoot(*referentSlot(reference));
                               });
                             });
  CodeRegistry::freeDeadCode(
      [&](const Object* object) { return object == nullptr || marks.live.isSet(addressOf(object)); });
}

}  // namespace siphon
