#pragma once

#include "vm/code/compiled_method.h"
#include "vm/code/interpreter_frame.h"
#include "vm/thread/thread.h"

namespace siphon {

/// What the interpreter and the runtime tell the compiler. The thread is running and its stack can be walked; a call
/// may block and objects may move, but none throws or runs Java code.
class CompilerInterface {
 public:
  virtual ~CompilerInterface() = default;

  /// The method has just been given its profile and its interpreter entry. Sets the countdown; may set another entry.
  virtual void firstCall(Thread& thread, Method& method) = 0;
  /// The countdown ran out on entry. Sets it again.
  virtual void methodIsHot(Thread& thread, Method& method) = 0;
  /// The countdown ran out on a jump back to the frame's bci. Sets it again, and returns active code that fits the
  /// frame, or null. The interpreter may go on in that code only before the next safepoint.
  virtual CompiledMethod* loopIsHot(Thread& thread, const InterpreterFrame& frame) = 0;
  /// A frame of `code` is being deoptimised at `bci` of `method`, which may have been inlined. Neither blocks nor
  /// lets objects move.
  virtual void trapped(CompiledMethod& code, Method& method, int bci, TrapReason reason) = 0;
};

/// Null with -Xint: the countdown is then set to its maximum.
inline constinit CompilerInterface* compiler = nullptr;

}  // namespace siphon
