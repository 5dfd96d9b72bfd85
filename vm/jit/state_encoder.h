#pragma once

#include <vector>

#include "vm/jit/regalloc/allocation.h"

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
  uint32_t slotOf(uint32_t object);

  Vector<Slot> slots;
};

/// Writes down, for the runtime, where a node's frame state and the live references are.
class StateEncoder {
 public:
  StateEncoder(const Allocation& allocation, SafepointWriter& writer, ObjectSlots& objects)
      : allocation_(allocation), writer_(writer), objects_(objects) {}

  /// All but the offsets into the code.
  SafepointInfo encode(const Node* node);

 private:
  uint32_t encodeScope(const State& state, std::span<const VirtualObject> objects);
  void locateAll(std::span<Node* const> values, std::vector<ValueLocation>& locations);
  ValueLocation locate(const Node* value);

  const Allocation& allocation_;
  SafepointWriter& writer_;
  ObjectSlots& objects_;
  const Node* node_ = nullptr;
  // Kept for their capacity.
  Scope scope_;
  std::vector<uint32_t> slots_;
};

}  // namespace siphon::jit
