#include "vm/interpreter/unwinding.h"

#include <optional>

#include "vm/interpreter/entries.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/resolution.h"
#include "vm/thread/monitor.h"
#include "vm/thread/physical_frame.h"

namespace siphon::interpreter {
namespace {

/// If the class cannot be resolved, that error takes the place of the pending exception.
Result<Class*> resolveCatchType(Thread& thread, Class& from, uint16_t index) {
  if (Class* type = resolvedClassOrNull(from, index)) return type;
  HandleScope scope(thread);
  Handle<> exception = thread.handle(thread.takeException());
  Class* type = SIPHON_TRY(resolveClass(thread, from, index));
  thread.pendingException = Ref::to(exception.get());
  return type;
}

std::optional<int> findHandler(Thread& thread, const Method& method, int bci) {
  for (int i = 0; i < method.handlerCount; i++) {
    ExceptionHandler handler = method.handler(i);
    if (bci < handler.startBci || bci >= handler.endBci) continue;
    if (handler.catchType == 0) return handler.handlerBci;
    Result<Class*> type = resolveCatchType(thread, *method.holder, handler.catchType);
    if (!type.ok()) {
      bci = handler.handlerBci;  // As in HotSpot, it is the handler that throws the error.
    } else if (thread.pendingException.get()->type()->isSubtypeOf(*type.value())) {
      return handler.handlerBci;
    }
  }
  return std::nullopt;
}

/// Unless the frame holds just the lock of its synchronized method, IllegalMonitorStateException replaces the
/// exception.
void releaseLocks(Thread& thread, InterpreterFrame& frame) {
  int released = 0;
  while (frame.lockCount > 0) {
    Ref object = frame.lock(--frame.lockCount);
    if (!object.isNull() && monitorExit(thread, object.get())) released++;
  }
  if (released == (frame.method->isSynchronized() ? 1 : 0)) return;
  HandleScope scope(thread);
  thread.takeException();
  (void)throwNew(thread, KnownClass::kIllegalMonitorStateException);
}

Continuation unwindInterpreted(Thread& thread, InterpreterFrame& frame) {
  Method& method = *frame.method;
  recordTrap(method, frame.bci(), TrapReason::kException);
  frame.setSlotCount(method.maxLocals);
  if (std::optional<int> handler = findHandler(thread, method, frame.bci())) {
    thread.poll();  // A handler can close a loop that has no back edge.
    frame.setBci(*handler);
    frame.setSlotCount(method.maxLocals + 1);
    frame.operand(0) = Value::ofObject(thread.takeException());
    return {&frame, entries.resume};
  }
  releaseLocks(thread, frame);
  return {frame.returnSlot(), stubs.unwind};
}

Continuation unwindCompiled(const PhysicalFrame& frame) {
  const SafepointInfo& info = frame.safepoint();
  bool hasLanding = info.landingOffset != 0;
  if (hasLanding && !frame.awaitsDeoptimization())
    return {frame.slots(), frame.compiled()->code() + info.landingOffset};
  if (hasLanding || info.catchesInInterpreter) return {frame.returnSlot(), stubs.deoptimize};
  return {frame.caller().returnSlot, stubs.unwind};
}

}  // namespace

Continuation unwindFrame(Thread& thread) {
  PhysicalFrame frame(thread.anchor);
  if (frame.isEntry()) return {frame.slots(), *frame.returnSlot()};
  if (InterpreterFrame* interpreted = frame.interpreted()) return unwindInterpreted(thread, *interpreted);
  return unwindCompiled(frame);
}

}  // namespace siphon::interpreter
