#include "vm/thread/stack_walker.h"

#include <bit>

#include "vm/base/assert.h"
#include "vm/code/code_registry.h"
#include "vm/object/class.h"
#include "vm/thread/monitor.h"
#include "vm/thread/root_maps.h"

namespace siphon {
namespace {

using LockAction = FunctionRef<void(int depth, Object* object)>;

void reportInterpretedLocks(Thread& thread, InterpreterFrame& frame, int depth, LockAction action) {
  const Method& method = *frame.method;
  if (method.isNative() && method.isSynchronized()) {
    Object* object = method.isStatic() ? method.holder->mirror() : frame.slots()[0].asObject();
    if (holdsLock(thread, object)) action(depth, object);
  }
  for (uint32_t i = frame.lockCount; i-- > 0;) {
    if (!frame.lock(i).isNull()) action(depth, frame.lock(i).get());
  }
}

/// Returns the number of Java frames that it stands for.
int reportCompiledLocks(const PhysicalFrame& frame, int depth, LockAction action) {
  FrameState state = decodeFrameState(frame.compiled()->safepointData(), frame.safepoint());
  for (auto scope = state.scopes.rbegin(); scope != state.scopes.rend(); ++scope, ++depth) {
    for (auto lock = scope->locks.rbegin(); lock != scope->locks.rend(); ++lock) {
      if (lock->kind != ValueLocation::Kind::kVirtual) action(depth, frame.read(*lock).asObject());
    }
  }
  return static_cast<int>(state.scopes.size());
}

Value readLocal(const PhysicalFrame& frame, const InlineFrame& scope, int local) {
  const FrameState state = decodeFrameState(frame.compiled()->safepointData(), frame.safepoint());
  const ValueLocation& location = state.scopes[scope.callerCount()].locals[local];
  return location.kind != ValueLocation::Kind::kVirtual ? frame.read(location) : Value{};
}

void visitInterpretedRoots(InterpreterFrame& frame, RootVisitor visit) {
  forEachReferenceSlot(frame, [&](uint32_t slot) { visit(frame.slots()[slot].refSlot()); });
  for (uint32_t i = 0; i < frame.lockCount; i++) visit(&frame.lock(i));
}

void visitCompiledRoots(const PhysicalFrame& frame, RootVisitor visit) {
  const SafepointInfo& info = frame.safepoint();
  forEachReferenceSlot(frame.compiled()->safepointData(), info,
                       [&](uint32_t slot) { visit(frame.slots()[slot].refSlot()); });
  SIPHON_ASSERT(info.referenceRegisters == 0 || frame.registers() != nullptr);
  for (uint32_t left = info.referenceRegisters; left != 0; left &= left - 1) {
    visit(reinterpret_cast<Ref*>(&frame.registers()->gprs[std::countr_zero(left)]));
  }
}

}  // namespace

void forEachHeldLock(Thread& thread, FunctionRef<void(int depth, Object* object)> action) {
  int depth = 0;
  forEachPhysicalFrame(thread, [&](const PhysicalFrame& frame) {
    if (InterpreterFrame* interpreted = frame.interpreted()) {
      reportInterpretedLocks(thread, *interpreted, depth++, action);
    } else {
      depth += reportCompiledLocks(frame, depth, action);
    }
    return true;
  });
}

Object* referenceInLocal(Thread& thread, int depth, int local) {
  Value value;
  forEachPhysicalFrame(thread, [&](const PhysicalFrame& frame) {
    if (InterpreterFrame* interpreted = frame.interpreted()) {
      if (depth == 0) value = interpreted->slots()[local];
      return --depth >= 0;
    }
    InlineFrame scope = innermostFrame(frame.compiled()->safepointData(), frame.safepoint());
    do {
      if (depth-- == 0) value = readLocal(frame, scope, local);
    } while (scope.moveToCaller());
    return depth >= 0;
  });
  return value.asObject();
}

void visitFrameRoots(Thread& thread, RootVisitor visit, FunctionRef<void(Method&, CompiledMethod*)> running) {
  forEachPhysicalFrame(thread, [&](const PhysicalFrame& frame) {
    if (InterpreterFrame* interpreted = frame.interpreted()) {
      visitInterpretedRoots(*interpreted, visit);
      running(*interpreted->method, nullptr);
    } else {
      CompiledMethod& code = *frame.compiled();
      visitCompiledRoots(frame, visit);
      CodeRegistry::noteOnStack(code);
      running(*code.method, &code);
    }
    return true;
  });
}

}  // namespace siphon
