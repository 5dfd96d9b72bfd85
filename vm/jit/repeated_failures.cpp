// A check that keeps failing gives the same stack trace again and again. So a thread keeps an exception for each site
// and call path, as its constructor left it, and hands out copies, which share the trace and the message.

#include "vm/jit/repeated_failures.h"

#include "vm/jit/policy.h"
#include "vm/runtime/allocation.h"
#include "vm/runtime/deferred_messages.h"
#include "vm/thread/call_path.h"

namespace siphon::jit::runtime {
namespace {

/// This many between two collections cost more than a compilation will, and more than tracking costs the calls.
constexpr uint32_t kWalksBeforeTracking = 1024;

/// The innermost caller that breaks the chain of tracking frames is to join it, if it is compiled.
void extendTracking(FrameAnchor caller) {
  while (call_path::isTracking(PhysicalFrame(caller))) caller = PhysicalFrame(caller).caller();
  const PhysicalFrame frame(caller);
  if (frame.compiled() == nullptr) return;
  requireCallPath(*frame.compiled());
  frame.deoptimizeLater();  // It may be in a loop that never ends.
}

/// For the check that has just failed in the innermost frame.
uint64_t keyOf(Thread& thread, const FailedCheck& check) {
  const PhysicalFrame frame(thread.anchor);
  uint64_t& path = frame.slots()[0].bits;
  if (path == 0) {
    path = call_path::find(frame.caller());
    if (++thread.recentExceptions.walks % kWalksBeforeTracking == 0) extendTracking(frame.caller());
  }
  const uint64_t operand = keysByOperand(check.failure) ? static_cast<uint32_t>(check.first) : 0;
  return path + compactAddress(frame.pc()) + operand * kOperandSpread;
}

Result<Object*> construct(Thread& thread, const FailedCheck& check) {
  const Thrown thrown = throwFailure(thread, check);
  if (thread.pendingException.get()->type() != known(exceptionClassOf(check.failure))) return thrown;
  return thread.takeException();
}

Result<Object*> exceptionFor(Thread& thread, const FailedCheck& check) {
  const HandleScope scope(thread);
  const bool isOfRange = check.failure == Failure::kIndexOutOfBounds;
  auto mustComplete = [&] { return isOfRange && !deferred_messages::areAllowed(); };
  // Compiled code would leave the message deferred, so it must not find such an exception.
  auto currentKey = [&, key = keyOf(thread, check)] { return mustComplete() ? ~key : key; };

  Handle<> original = thread.handle(thread.recentExceptions.find(currentKey()));
  if (original.isNull()) {
    original = thread.handle(SIPHON_TRY(construct(thread, check)));
    // In a full heap it gets no trace, but the next one may.
    if (original->getObject(offsets.Throwable_backtrace) == nullptr) return original.get();
    if (isOfRange) deferred_messages::defer(original.get(), check);
    thread.recentExceptions.put(currentKey(), original.get());
  }
  const Handle<> copy = thread.handle(SIPHON_TRY(copyObject(thread, original)));
  copy->setObject(offsets.Throwable_cause, copy.get());  // That is how Throwable says that it has none yet.
  if (isOfRange) deferred_messages::defer(copy.get(), check);
  if (mustComplete()) SIPHON_TRY(deferred_messages::complete(thread, copy));
  return copy.get();
}

}  // namespace

Value makeException(Thread& thread, Value first, Value second, Value failure) {
  const FailedCheck check{static_cast<Failure>(failure.bits), first.asInt(), second.asInt()};
  return Value::ofObject(exceptionFor(thread, check).valueOrDefault());
}

}  // namespace siphon::jit::runtime
