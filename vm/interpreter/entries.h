#pragma once

namespace siphon::interpreter {

/// The addresses of generated code that only this layer needs; the others are in code/stubs.h.
struct Entries {
  // Entries of methods.
  const void* native;
  const void* objectConstructor;
  const void* objectHashCode;
  const void* throwableMessage;
  /// Calls the ElementaryFunction in Method::jniFunction.
  const void* elementaryFunction;
  const void* invokeBasic;
  const void* linkToStatic;
  const void* linkToSpecial;
  /// Of linkToVirtual and linkToInterface.
  const void* linkToSelected;

  // Jumped to with the stack pointer at an interpreter frame.

  /// Runs the instruction at its pc.
  const void* resume;
  /// Pushes the result of the invoke at its pc, which is 3 or 5 bytes long, and goes on.
  const void* afterShortInvoke;
  const void* afterLongInvoke;
};

inline constinit Entries entries{};

}  // namespace siphon::interpreter
