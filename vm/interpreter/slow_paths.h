#pragma once

#include <cstdint>

#include "vm/base/result.h"
#include "vm/code/interpreter_frame.h"
#include "vm/object/class.h"
#include "vm/thread/thread.h"

// What the generated interpreter leaves to C++. Each function works on the instruction at the frame's pc, with the
// operands still on the stack unless it says otherwise. It may collect, and may leave an exception pending.
namespace siphon::interpreter {

void linkInstruction(Thread& thread, InterpreterFrame& frame);
void initializeUsedClass(Thread& thread, InterpreterFrame& frame, Class& type);

/// For new, newarray, anewarray and multianewarray: replaces the operands by the object.
void allocateSlowly(Thread& thread, InterpreterFrame& frame);

/// Locks the object and gives it the frame's next lock slot.
void lockSlowly(Thread& thread, InterpreterFrame& frame, Ref object);
void unlockSlowly(Thread& thread, InterpreterFrame& frame);
/// Before a return: releases a synchronized method's lock, and throws if locking has not been balanced.
void unlockOnReturn(Thread& thread, InterpreterFrame& frame);
/// Before the frame grows by a few lock slots.
void checkStackRoom(Thread& thread, InterpreterFrame& frame);

void pollSafepoint(Thread& thread, InterpreterFrame& frame);
void reportHotMethod(Thread& thread, InterpreterFrame& frame);

/// Returned in two registers.
struct OsrEntry {
  /// Null if the interpreter goes on.
  const void* code;
  const Value* state;
};
/// The pc is the loop's first instruction.
OsrEntry reportHotLoop(Thread& thread, InterpreterFrame& frame);

void raiseNullPointer(Thread& thread, InterpreterFrame& frame);
void raiseDivisionByZero(Thread& thread, InterpreterFrame& frame);
void raiseIndexOutOfBounds(Thread& thread, InterpreterFrame& frame, Ref array, int32_t index);
void raiseClassCast(Thread& thread, InterpreterFrame& frame);
void raiseArrayStore(Thread& thread, InterpreterFrame& frame);

}  // namespace siphon::interpreter
