#pragma once

#include <cstddef>
#include <cstdint>

namespace siphon {

/// The bytes of a generated instruction that has a memory operand, so that a fault handler can step over it.
size_t memoryInstructionLength(const uint8_t* instruction);

}  // namespace siphon
