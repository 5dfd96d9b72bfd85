#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "vm/base/move_bytes.h"
#include "vm/object/ref.h"

// Every reference load from and store to the heap goes through here, or through MacroAssembler in generated code.
//
// Invariant: between collections, every old-to-young reference lies on a dirty card. The card is that of the slot
// itself, for instances as for arrays.
namespace siphon::barrier {

inline constexpr int kCardShift = 9;
inline constexpr uint8_t kCleanCard = 0;
inline constexpr uint8_t kDirtyCard = 1;

/// Indexed by address >> kCardShift. Lies below 2 GB.
inline constinit uint8_t* cardTable = nullptr;

inline uint8_t* cardOf(const void* slot) { return cardTable + (reinterpret_cast<uintptr_t>(slot) >> kCardShift); }

/// Follows any write of a slot that did not go through store(), such as an atomic one.
inline void slotWritten(const Ref* slot) { *cardOf(slot) = kDirtyCard; }

inline void slotsWritten(const Ref* first, size_t count) {
  if (count == 0) return;
  uint8_t* card = cardOf(first);
  uint8_t* last = cardOf(first + count - 1);
  *card = *last = kDirtyCard;
  if (last - card > 1) std::memset(card, kDirtyCard, last - card);
}

inline Object* load(const Ref* slot) { return Ref{__atomic_load_n(&slot->bits, __ATOMIC_RELAXED)}.get(); }

inline void store(Ref* slot, const Object* value) {
  __atomic_store_n(&slot->bits, Ref::to(value).bits, __ATOMIC_RELEASE);
  slotWritten(slot);
}

/// The ranges may overlap.
inline void copy(Ref* to, const Ref* from, size_t count) {
  moveBytes(reinterpret_cast<uint8_t*>(to), reinterpret_cast<const uint8_t*>(from), count * sizeof(Ref));
  slotsWritten(to, count);
}

}  // namespace siphon::barrier
