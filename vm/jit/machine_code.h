#pragma once

#include "vm/jit/regalloc/allocation.h"
#include "vm/jit/request.h"
#include "vm/jit/state_encoder.h"

namespace siphon::jit {

/// Code that has no place yet, and whose object slots are empty.
struct MachineCode {
  const SafepointWriter& safepoints;
  ObjectSlots& objects;
  uint32_t size;
  uint32_t frameSize;
  uint32_t stackNeeded;
  FunctionRef<void(uint8_t* destination)> copyTo;
};

/// Generates the code of a lowered and laid-out graph, and lends it to `use`. Touches no object.
void generateCode(Graph& graph, const Request& request, FunctionRef<void(const MachineCode&)> use);

}  // namespace siphon::jit
