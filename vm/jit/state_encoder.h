#pragma once

#include <vector>

#include "vm/jit/machine_code.h"
#include "vm/jit/regalloc/allocation.h"

namespace siphon::jit {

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
