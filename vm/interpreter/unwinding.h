#pragma once

#include "vm/thread/thread.h"

namespace siphon::interpreter {

/// Where generated code goes on. Returned in two registers.
struct Continuation {
  const void* stackPointer;
  const void* pc;
};

/// Takes the pending exception through the frame at the thread's anchor: to its handler, to deoptimisation, or back to
/// Stubs::unwind with the frame gone. One frame at a time, so that a catch type is loaded with all the stack there is.
Continuation unwindFrame(Thread& thread);

}  // namespace siphon::interpreter
