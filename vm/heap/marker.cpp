#include "vm/heap/marker.h"

#include "vm/code/code_registry.h"
#include "vm/heap/generations.h"
#include "vm/heap/object_scan.h"
#include "vm/heap/roots.h"
#include "vm/heap/work_stack.h"

namespace siphon {
namespace {

/// An object's first bit is set when it is pushed, and the others when it is scanned.
struct MarkStack {
  [[gnu::always_inline]] void push(Ref ref) {
    if (!ref.isNull() && !live.isSet(ref.bits)) {
      live.set(ref.bits);
      *top++ = ref;
    }
  }

  MarkBitmap live;
  Ref* top;
};

class Marker {
 public:
  Marker(Marks& marks, Ref* stack, int64_t softLifetimeMillis)
      : marks_(marks), stackBase_(stack), stack_{marks.live, stack}, references_(softLifetimeMillis) {}
  void run();

 private:
  void markUnit(MetadataUnit& unit);
  void markRoots();
  void drain();
  void drainObjects();
  [[gnu::always_inline]] void scan(MarkStack& stack, Object* object);
  /// For the rare objects that keep a unit alive or have a referent. Returns a referent that is to be marked, or null.
  [[gnu::noinline]] Ref scanSpecial(Object* object, const Class& type);

  Marks& marks_;
  Ref* const stackBase_;
  MarkStack stack_;
  /// Marked, but their roots are not yet.
  std::vector<MetadataUnit*> unscannedUnits_;
  ReferenceProcessor references_;
};

void Marker::markUnit(MetadataUnit& unit) {
  if (unit.marked) return;
  unit.marked = true;
  unscannedUnits_.push_back(&unit);
}

Ref Marker::scanSpecial(Object* object, const Class& type) {
  markUnit(*type.unit);
  if (type.objectKind == ObjectKind::kMirror) {
    if (const Class* described = classOfMirror(object)) markUnit(*described->unit);
  } else if (type.objectKind == ObjectKind::kClassLoader) {
    if (auto* unit = object->get<MetadataUnit*>(offsets.ClassLoader_vmUnit)) markUnit(*unit);
  } else if (isReference(type)) {
    // Its fields may yet be written.
    marks_.highestReference[addressOf(object) / Marks::kChunkWords] = {UINT32_MAX};
    const Ref referent = *referentSlot(object);
    if (!referent.isNull() && !marks_.live.isSet(referent.bits) && !references_.discover(object, type.objectKind)) {
      return referent;
    }
  }
  return {};
}

inline void Marker::scan(MarkStack& stack, Object* object) {
  const Class& type = *object->type();
  if (type.isUnloadable || type.objectKind >= ObjectKind::kMirror) [[unlikely]]
    stack.push(scanSpecial(object, type));
  stack.live.setRange(addressOf(object), objectWords(object, type));
  uint32_t highest = 0;
  forEachStrongRun(object, type, [&](const Ref* first, const Ref* end) __attribute__((always_inline)) {
    while (end > first) {
      const Ref ref = *--end;
      highest = std::max(highest, ref.bits);
      stack.push(ref);
    }
  });
  Ref& bound = marks_.highestReference[addressOf(object) / Marks::kChunkWords];
  if (highest > bound.bits) bound = {highest};
}

/// Marking is depth first, as young collections lay objects out, so the next object is often close to the last. Those
/// that are not wait in a short queue, so that their cache misses overlap.
void Marker::drainObjects() {
  constexpr size_t kQueueSize = 16;
  constexpr uint32_t kNearWords = 32;
  MarkStack stack = stack_;
  Ref queue[kQueueSize];
  Ref last;
  for (size_t head = 0, tail = 0; head != tail || stack.top != stackBase_;) {
    if (stack.top == stackBase_ || tail - head == kQueueSize) {
      last = queue[head++ % kQueueSize];
    } else if (const Ref next = *--stack.top; next.bits - last.bits < kNearWords) {
      last = next;
    } else {
      __builtin_prefetch(next.get());
      __builtin_prefetch(next.get()->addressAt<char>(kCacheLineSize));
      queue[tail++ % kQueueSize] = next;
      continue;
    }
    scan(stack, last.get());
  }
  stack_ = stack;
}

void Marker::drain() {
  for (drainObjects(); !unscannedUnits_.empty(); drainObjects()) {
    MetadataUnit* unit = unscannedUnits_.back();
    unscannedUnits_.pop_back();
    unit->visitRoots([&](const Ref* slot) { stack_.push(*slot); });
  }
}

void Marker::markRoots() {
  MetadataUnit::forEach([&](MetadataUnit& unit) {
    unit.marked = false;
    if (unit.isPermanent() || unit.holder == nullptr || !flags.ClassUnloading) markUnit(unit);
  });
  auto markSlot = [&](Ref* slot) {
    marks_.commonRoots.push_back(slot);
    stack_.push(*slot);
  };
  visitCommonRoots(markSlot, [&](const Method& method, const CompiledMethod* code) {
    markUnit(*method.holder->unit);
    for (uint32_t i = 0; code != nullptr && i < code->objectCount(); i++) stack_.push(*code->objectSlot(i));
  });
}

void Marker::run() {
  markRoots();
  drain();
  references_.process([&](const Ref* slot) { return marks_.live.isSet(slot->bits); },
                      [&](const Ref* slot) {
                        stack_.push(*slot);
                        drain();
                      });
  CodeRegistry::freeDeadCode(
      [&](const Object* object) { return object == nullptr || marks_.live.isSet(addressOf(object)); });
}

}  // namespace

Marks& Marks::get() {
  static auto* marks = new Marks{MarkBitmap(generations.reserveTable(MarkBitmap::kBlockWords, sizeof(uint64_t))),
                                 static_cast<Ref*>(generations.reserveTable(kChunkWords, sizeof(Ref))),
                                 {}};
  return *marks;
}

void Marks::clear() {
  for (const Space* space : generations.spaces()) {
    live.clear(space->begin(), space->top());
    clearTable(highestReference + space->begin() / kChunkWords, highestReference + space->top() / kChunkWords + 1);
  }
  commonRoots = {};
}

void markLiveObjects(Marks& marks, int64_t softLifetimeMillis) {
  // Each object is pushed at most once.
  static const WorkStack stack(toWords(flags.MaxHeapSize) * sizeof(Ref));
  Marker(marks, stack.base<Ref>(), softLifetimeMillis).run();
  stack.trim();
}

}  // namespace siphon
