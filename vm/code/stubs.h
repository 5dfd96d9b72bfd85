#pragma once

#include <cstdint>

#include "vm/object/ref.h"

namespace siphon {

class Thread;
struct Method;

/// The addresses of the routines that are generated once, at start. Registers are named in calling_convention.h.
struct Stubs {
  /// Calls a method from C++, with its slots in Thread::arguments, and returns with or without a pending exception.
  Value (*callJava)(Thread* thread, Method* method);

  /// Every method's first entry: prepares the method and its real entry, and goes on to it.
  const void* firstCall;
  /// The entry of a method with bytecodes and a profile that is not compiled.
  const void* interpreterEntry;

  /// Jumped to in place of building a frame, with method and arguments untouched and the lowest address needed in
  /// the scratch register. Stops at a safepoint and calls the method again, or throws StackOverflowError.
  const void* entryCheckFailed;
  /// Called like a method, but with a CallTarget of kind kInterface in the method register and a receiver that is not
  /// null. Searches the receiver's cache, fills it or throws on a miss, and jumps to the selected method.
  const void* invokeInterface;
  /// The same for a CallTarget of any kind: initialises the class, checks the receiver for null and against the
  /// target's interface, and adds the appendix, as the target asks.
  const void* invokeTarget;

  /// Called from compiled code at a safepoint, with `uint64_t f(Thread&, uint64_t, uint64_t, uint64_t, uint64_t)` in
  /// the scratch register and its arguments in Thread::arguments[0..3]. Keeps all registers, in SavedRegisters, and
  /// returns f's result in the scratch register. If f leaves an exception, the calling frame is deoptimised and throws
  /// it.
  const void* callRuntime;
  /// The same with no registers kept. The result is in the result register, and an exception unwinds as from a method.
  const void* callRuntimeClobbering;

  /// Called by compiled code that finds no room in its AllocationBuffer. Zeroes one more step, or sets the flags of
  /// "equal" if none is left. Changes only scratch registers.
  const void* extendBuffer;

  /// Called or jumped to with an exception pending and, on top of the stack, a return address into a Java frame.
  const void* unwind;
  /// Called by compiled code that gives up. Replaces its frame by interpreter frames, as that safepoint describes.
  const void* deoptimize;
  /// Takes the place of a return address into invalid code; the true one is in slot 0 of the frame returned to.
  const void* deoptimizeOnReturn;
};

inline constinit Stubs stubs{};

}  // namespace siphon
