#include "vm/object/handle.h"

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include "vm/base/assert.h"

namespace siphon {

struct HandleArea::Chunk {
  static constexpr size_t kSlots = 254;

  Ref* end() { return slots + kSlots; }

  Chunk* previous;
  Ref slots[kSlots];
};

/// May name slots whose scope has ended since: one can be reused only if it is in the area and still holds kReleased.
struct HandleArea::Released {
  std::vector<Ref*> slots;
};

namespace {

/// Never an object.
constexpr Ref kReleased{1};

/// Slots in one reserved range, so that a slot's address tells its kind.
class SlotPool {
 public:
  Ref* add(const Object* object) {
    std::lock_guard lock(mutex_);
    Ref* slot = top_;
    if (free_.empty()) {
      if (!region_.contains(top_++)) fatalError("out of global references, or of address space for them");
    } else {
      slot = free_.back();
      free_.pop_back();
    }
    *slot = Ref::to(object);
    return slot;
  }

  void release(Ref* slot) {
    std::lock_guard lock(mutex_);
    if (std::exchange(*slot, kReleased) != kReleased) free_.push_back(slot);
  }

  bool holds(const Ref* slot) const { return region_.contains(slot) && *slot != kReleased; }

  /// At a safepoint.
  template <typename Action>
  void forEachInUse(Action action) {
    for (auto* slot = reinterpret_cast<Ref*>(region_.begin); slot < top_; slot++) {
      if (slot->bits > kReleased.bits) action(slot);
    }
  }

 private:
  static constexpr size_t kReservedBytes = 256 * kMB;

  std::mutex mutex_;
  Region region_ = reserveRegion(kReservedBytes);
  Ref* top_ = reinterpret_cast<Ref*>(region_.begin);
  std::vector<Ref*> free_;
};

// Never destroyed: daemon threads run on while the process exits.
SlotPool& strongSlots() {
  static auto* pool = new SlotPool;
  return *pool;
}

SlotPool& weakSlots() {
  static auto* pool = new SlotPool;
  return *pool;
}

}  // namespace

HandleArea::~HandleArea() {
  shrinkTo({});
  delete spare_;
  delete released_;
}

void HandleArea::grow() {
  Chunk* chunk = spare_ != nullptr ? std::exchange(spare_, nullptr) : new Chunk;
  chunk->previous = std::exchange(chunk_, chunk);
  position_ = {chunk->slots, chunk->end()};
}

void HandleArea::shrinkTo(Position position) {
  while (chunk_ != nullptr && chunk_->end() != position.limit) {
    delete spare_;
    spare_ = std::exchange(chunk_, chunk_->previous);
  }
}

void HandleArea::release(Ref* slot) {
  if (!contains(slot)) return;
  *slot = kReleased;
  if (released_ == nullptr) released_ = new Released;
  released_->slots.push_back(slot);
}

Ref* HandleArea::reuseOrPush(const Object* object) {
  for (std::vector<Ref*>& slots = released_->slots; !slots.empty();) {
    Ref* slot = slots.back();
    slots.pop_back();
    if (contains(slot) && *slot == kReleased) {
      *slot = Ref::to(object);
      return slot;
    }
  }
  return push(object);
}

bool HandleArea::contains(const Ref* slot) const {
  for (Chunk* chunk = chunk_; chunk != nullptr; chunk = chunk->previous) {
    if (slot >= chunk->slots && slot < (chunk == chunk_ ? position_.top : chunk->end())) return true;
  }
  return false;
}

void HandleArea::visitRoots(RootVisitor visit) {
  for (Chunk* chunk = chunk_; chunk != nullptr; chunk = chunk->previous) {
    Ref* end = chunk == chunk_ ? position_.top : chunk->end();
    for (Ref* slot = chunk->slots; slot < end; slot++) {
      if (*slot != kReleased) visit(slot);
    }
  }
}

Ref* GlobalHandles::addStrong(const Object* object) { return strongSlots().add(object); }
Ref* GlobalHandles::addWeak(const Object* object) { return weakSlots().add(object); }
bool GlobalHandles::isStrong(const Ref* slot) { return strongSlots().holds(slot); }
bool GlobalHandles::isWeak(const Ref* slot) { return weakSlots().holds(slot); }

void GlobalHandles::release(Ref* slot) {
  if (isStrong(slot)) {
    strongSlots().release(slot);
  } else if (isWeak(slot)) {
    weakSlots().release(slot);
  }
}

void GlobalHandles::visitStrong(RootVisitor visit) { strongSlots().forEachInUse(visit); }

void GlobalHandles::sweepWeak(WeakVisitor visit) {
  weakSlots().forEachInUse([&](Ref* slot) {
    if (!visit(slot)) *slot = {};
  });
}

}  // namespace siphon
