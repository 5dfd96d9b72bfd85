#include "vm/heap/heap_verifier.h"

#include <string>

#include "vm/base/assert.h"
#include "vm/code/code_registry.h"
#include "vm/heap/generations.h"
#include "vm/heap/marker.h"
#include "vm/heap/object_scan.h"
#include "vm/heap/roots.h"
#include "vm/heap/string_table.h"

namespace siphon {
namespace {

class HeapVerifier {
 public:
  explicit HeapVerifier(const char* when) : when_(when) {}

  void run() {
    for (const Space* space : generations.spaces()) {
      forEachObjectIn(space->begin(), space->top(),
                      [&](Object* object, const Class& type) { checkHeader(object, type); });
    }
    for (const Space* space : generations.spaces()) {
      forEachObjectIn(space->begin(), space->top(),
                      [&](Object* object, const Class& type) { checkFields(object, type); });
    }
    checkObjectStarts();
    checkRoots();
    Marks::get().clear();
  }

 private:
  [[noreturn]] void fail(const std::string& what) const { fatal("the heap is damaged {}: {}", when_, what); }

  bool isValid(Ref ref) const {
    return ref.isNull() || (generations.region.contains(ref.get()) && starts_.isSet(ref.bits));
  }

  void checkHeader(const Object* object, const Class& type) const {
    const uint32_t markWord = *object->markAddress();
    if ((markWord & mark::kLockMask) == mark::kForwarded || (markWord & mark::kSelfForwarded) != 0 ||
        objectWords(object, type) == 0) {
      fail(fmt::format("the object at {:#x} has the header {:#x}", toBytes(addressOf(object)),
                       object->get<uint64_t>(0)));
    }
    starts_.claim(addressOf(object));
  }

  void checkFields(const Object* object, const Class& type) const {
    const bool isOld = !generations.isYoung(Ref::to(object));
    forEachRun(object, type, [&](const Ref* slot, const Ref* end) {
      for (; slot < end; slot++) {
        const bool valid = isValid(*slot);
        if (valid && !(isOld && generations.isYoung(*slot) && *barrier::cardOf(slot) != barrier::kDirtyCard)) continue;
        fail(fmt::format("offset {} of the {} at {:#x} holds {:#x}, which {}",
                         (slot - object->addressAt<Ref>(0)) * sizeof(Ref), type.name, toBytes(addressOf(object)),
                         toBytes(slot->bits), valid ? "is young, on a clean card" : "is no object"));
      }
    });
  }

  /// The walk of a card may start at the first object that it must meet, or in the hole before that.
  void checkObjectStarts() const {
    WordAddress hole = generations.old.begin();
    forEachObjectIn(hole, generations.old.top(), [&](const Object* object, const Class& type) {
      const WordAddress end = addressOf(object) + objectWords(object, type);
      for (WordAddress card = alignUp(hole, kCardWords); card < end; card += kCardWords) {
        const WordAddress first = generations.objectStarts.firstFor(card);
        if (first < hole || first > addressOf(object))
          fail(fmt::format("the card at {:#x} would be walked from {:#x}", toBytes(card), toBytes(first)));
      }
      hole = end;
    });
  }

  void checkRoots() const {
    const char* kind = "a root of a thread, or a global one,";
    const Method* callee = nullptr;
    auto check = [&](const Ref* slot) {
      if (isValid(*slot)) return true;
      fail(fmt::format("{} at {} holds {:#x}, which is no object; the last sound frame ran {}", kind,
                       static_cast<const void*>(slot), toBytes(slot->bits),
                       callee != nullptr ? callee->qualifiedName() : "nothing"));
    };
    auto checkStrong = [&](const Ref* slot) { check(slot); };
    visitCommonRoots(checkStrong, [&](const Method& method, CompiledMethod* /*code*/) { callee = &method; });
    // Takes back the walk's seenOnStack.
    CodeRegistry::freeRetiredCode();
    kind = "a root of a metadata unit";
    MetadataUnit::forEach([&](MetadataUnit& unit) { unit.visitRoots(checkStrong); });
    kind = "a slot in compiled code";
    CodeRegistry::visitAllObjects(checkStrong);
    kind = "a weak root";
    GlobalHandles::sweepWeak(check);
    StringTable::sweepAll(check);
  }

  const char* when_;
  const MarkBitmap starts_ = Marks::get().live;
};

}  // namespace

void verifyHeap(const char* when) {
  HeapVerifier(when).run();
  for (Space* space : generations.spaces()) space->poisonVacated();
}

}  // namespace siphon
