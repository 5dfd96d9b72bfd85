#pragma once

#include <cstdint>

#include "vm/thread/thread.h"

namespace siphon::interpreter {

/// What replaces a compiled frame. It waits outside the stack, since the C++ code that makes it runs where it will be.
struct StackImage {
  const uint64_t* words;
  uint64_t wordCount;
  /// Where the words go, and the new stack pointer. They end at the return address of the compiled frame.
  uint64_t* destination;
  /// Generated code jumps there, with `result` in the result register.
  const void* pc;
  Value result;
};

/// Turns the compiled frame at the thread's anchor into interpreter frames, which throw the pending exception if there
/// is one. The image is good until the next safepoint.
const StackImage* deoptimizeFrame(Thread& thread);

}  // namespace siphon::interpreter
