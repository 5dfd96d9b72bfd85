#include "vm/interpreter/slow_paths.h"

#include <vector>

#include "formats/classfile/bytecode.h"
#include "vm/runtime/allocation.h"
#include "vm/runtime/compiler_interface.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/failed_check.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/resolution.h"
#include "vm/runtime/thread_control.h"
#include "vm/thread/monitor.h"

namespace siphon::interpreter {
namespace {

using classfile::Instruction;
using classfile::Opcode;

constexpr int kMaxDimensions = 255;

Result<Object*> allocateFor(Thread& thread, InterpreterFrame& frame, Instruction instruction) {
  if (instruction.opcode() == Opcode::kNewarray) {
    return SIPHON_TRY(newPrimitiveArray(thread, instruction.arrayType(), frame.operand(0).asInt()));
  }
  Class& type = *frame.site<ClassSite>().type;
  if (instruction.opcode() == Opcode::kNew) return newInstance(thread, type);
  if (instruction.opcode() == Opcode::kAnewarray) return SIPHON_TRY(newArray(thread, type, frame.operand(0).asInt()));

  int32_t lengths[kMaxDimensions];
  int count = instruction.dimensions();
  for (int i = 0; i < count; i++) lengths[i] = frame.operand(count - 1 - i).asInt();
  return SIPHON_TRY(newMultiArray(thread, type, std::span(lengths, count)));
}

void raiseUnbalanced(Thread& thread) {
  HandleScope scope(thread);
  (void)throwNew(thread, KnownClass::kIllegalMonitorStateException);
}

bool canEnter(const CompiledMethod& code, Thread& thread, InterpreterFrame& frame) {
  bool hasRoom = reinterpret_cast<uintptr_t>(frame.returnSlot()) - code.stackNeeded > thread.realStackLimit();
  bool lostOwnLock = frame.lockCount > 0 && frame.lock(0).isNull();
  return frame.slotCount() == frame.method->maxLocals && hasRoom && !lostOwnLock;
}

}  // namespace

void linkInstruction(Thread& thread, InterpreterFrame& frame) {
  HandleScope scope(thread);
  (void)linkSite(thread, *frame.method, frame.bci());
}

void initializeUsedClass(Thread& thread, InterpreterFrame& /*frame*/, Class& type) {
  HandleScope scope(thread);
  (void)initializeClass(thread, type);
}

void allocateSlowly(Thread& thread, InterpreterFrame& frame) {
  HandleScope scope(thread);
  Instruction instruction(frame.method->code(), frame.bci());
  Result<Object*> object = allocateFor(thread, frame, instruction);
  if (!object.ok()) return;
  int operands = instruction.opcode() == Opcode::kMultianewarray ? instruction.dimensions() : instruction.info().pops;
  frame.setSlotCount(frame.slotCount() - operands + 1);
  frame.operand(0) = Value::ofObject(object.value());
  frame.setBci(instruction.nextBci());
}

void lockSlowly(Thread& thread, InterpreterFrame& frame, Ref object) {
  HandleScope scope(thread);
  Handle<> handle = thread.handle(object.get());
  monitorEnter(thread, handle);
  frame.lock(frame.lockCount++) = Ref::to(handle.get());
}

void unlockSlowly(Thread& thread, InterpreterFrame& frame) {
  Ref object = *frame.operand(0).refSlot();
  uint32_t end = frame.lockCount;
  while (end > 0 && frame.lock(end - 1) != object) end--;
  if (end == 0) return raiseUnbalanced(thread);

  if (end == 1 && frame.method->isSynchronized()) {
    frame.lock(0) = {};
  } else {
    for (; end < frame.lockCount; end++) frame.lock(end - 1) = frame.lock(end);
    frame.lockCount--;
  }
  if (!monitorExit(thread, object.get())) raiseUnbalanced(thread);
}

void unlockOnReturn(Thread& thread, InterpreterFrame& frame) {
  if (!frame.method->isSynchronized()) return raiseUnbalanced(thread);
  // As in HotSpot, a monitorenter can make up for a monitorexit of the method's own lock.
  if (frame.lock(0).isNull() && frame.lockCount == 2) frame.lock(0) = frame.lock(--frame.lockCount);
  Ref own = std::exchange(frame.lock(0), {});
  if (own.isNull() || !monitorExit(thread, own.get()) || frame.lockCount > 1) return raiseUnbalanced(thread);
  frame.lockCount = 0;
}

void checkStackRoom(Thread& thread, InterpreterFrame& /*frame*/) {
  HandleScope scope(thread);
  if (!thread.hasStackRoom()) (void)throwStackOverflow(thread);
}

void pollSafepoint(Thread& thread, InterpreterFrame& /*frame*/) { pollAndObey(thread); }

void reportHotMethod(Thread& thread, InterpreterFrame& frame) {
  if (compiler != nullptr) return compiler->methodIsHot(thread, *frame.method);
  frame.method->profile->countdown = INT32_MAX;
}

OsrEntry reportHotLoop(Thread& thread, InterpreterFrame& frame) {
  pollAndObey(thread);
  if (compiler == nullptr) frame.method->profile->countdown = INT32_MAX;
  if (compiler == nullptr || thread.hasException()) return {};
  CompiledMethod* code = compiler->loopIsHot(thread, frame);
  if (code == nullptr || !canEnter(*code, thread, frame)) return {};

  // The compiled frame takes the place of this one, so the state waits outside the stack.
  thread_local std::vector<Value> state;
  state.assign(frame.slots(), frame.slots() + frame.slotCount());
  for (uint32_t i = 0; i < frame.lockCount; i++) state.push_back({frame.lock(i).bits});
  return {code->code(), state.data()};
}

void raiseNullPointer(Thread& thread, InterpreterFrame& /*frame*/) {
  HandleScope scope(thread);
  (void)throwNullPointer(thread);
}

void raiseDivisionByZero(Thread& thread, InterpreterFrame& /*frame*/) {
  HandleScope scope(thread);
  (void)throwFailure(thread, {Failure::kDivisionByZero});
}

void raiseIndexOutOfBounds(Thread& thread, InterpreterFrame& /*frame*/, Ref array, int32_t index) {
  HandleScope scope(thread);
  (void)throwFailure(thread, {Failure::kIndexOutOfBounds, index, static_cast<Array*>(array.get())->length()});
}

void raiseClassCast(Thread& thread, InterpreterFrame& frame) {
  HandleScope scope(thread);
  (void)throwFailure(thread, {Failure::kClassCast, operandFor(*frame.operand(0).asObject()->type()),
                              operandFor(*frame.site<ClassSite>().type)});
}

void raiseArrayStore(Thread& thread, InterpreterFrame& frame) {
  HandleScope scope(thread);
  (void)throwFailure(thread, {Failure::kArrayStore, operandFor(*frame.operand(0).asObject()->type())});
}

}  // namespace siphon::interpreter
