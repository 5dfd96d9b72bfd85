#pragma once

#include <span>
#include <vector>

#include "vm/base/checksum.h"
#include "vm/code/relocation.h"

namespace siphon::jit {

/// The places in the code that hold constant objects, by their index in Queries.
class ObjectSlots {
 public:
  static constexpr uint32_t kAfterCode = UINT32_MAX;

  struct Slot {
    uint32_t object;
    uint32_t codeOffset;
  };

  void addImmediate(uint32_t object, uint32_t codeOffset) { slots.push_back({object, codeOffset}); }
  /// The number of some slot that holds the object; a new one is kAfterCode.
  uint32_t slotOf(uint32_t object) {
    for (size_t i = 0; i < slots.size(); i++) {
      if (slots[i].object == object) return i;
    }
    slots.push_back({object, kAfterCode});
    return slots.size() - 1;
  }

  std::vector<Slot> slots;
};

/// Bytes whose relocations are still to be applied.
struct RelocatableBytes {
  Bytes bytes;
  std::span<const Relocation> relocations;
};

/// Code that has no place yet, and whose object slots are empty.
struct MachineCode {
  RelocatableBytes instructions;
  /// A SafepointInfo for each, and the records that those refer to.
  Bytes safepoints;
  RelocatableBytes safepointData;
  ObjectSlots& objects;
  uint32_t frameSize;
  uint32_t stackNeeded;
};

}  // namespace siphon::jit
