#pragma once

#include <cstdint>

#include "vm/code/interpreter_frame.h"

namespace siphon {

/// The argument slots of a method that hold references, the receiver's too.
void forEachReferenceArgument(const Method& method, FunctionRef<void(uint32_t slot)> action);

/// The locals and operands of an interpreted or native frame that hold references. Safe for several threads at once.
void forEachReferenceSlot(InterpreterFrame& frame, FunctionRef<void(uint32_t slot)> action);

}  // namespace siphon
