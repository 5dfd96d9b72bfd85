#pragma once

#include <cstdint>

#include "vm/object/profile.h"

namespace siphon {

/// The frame of an interpreted or native method, at its stack pointer. The return address follows it.
struct InterpreterFrame {
  Compact<Method> method;
  /// Saved before anything that can look at the frame.
  uint32_t bci;
  // Then locals, operand stack and lock slots.

  /// Bytes of the frame of `method`, without the return address. `maxLocks` counts a synchronized method's own lock.
  static uint32_t sizeFor(const Method& method, int maxLocks);
};

}  // namespace siphon
