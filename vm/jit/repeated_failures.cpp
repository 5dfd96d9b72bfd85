// A check that keeps failing gives the same stack trace again and again. So a thread keeps an exception for each site
// and call path, as its constructor left it, and hands out copies, which share the trace and the message.

#include "vm/jit/repeated_failures.h"

#include "vm/jit/policy.h"
#include "vm/runtime/allocation.h"
#include "vm/runtime/deferred_messages.h"
#include "vm/thread/call_path.h"

namespace siphon::jit::runtime {
namespace {

/// This many between two collections cost more than a compilation will, and more than tracking costs the calls. It is
/// prime, so that sites which take turns are all met.
constexpr uint32_t kWalksBeforeTracking = 1021;

/// The innermost caller that breaks the chain of tracking frames is to join it, if it is compiled.
void extendTracking(FrameAnchor caller) {
  while (call_path::isTracking(PhysicalFrame(caller))) caller = PhysicalFrame(caller).caller();
  const PhysicalFrame frame(caller);
  if (frame.compiled() == nullptr) return;
  requireCallPath(*frame.compiled());
  frame.deoptimizeLater();  // It may be in a loop that never ends.
}

/// The part of a key that stands for the check that has just failed in the innermost frame.
uint64_t placeOf(Thread& thread) {
  const PhysicalFrame frame(thread.anchor);
  uint64_t& path = frame.slots()[0].bits;
  if (path == 0) {
    path = call_path::find(frame.caller());
    if (++thread.recentExceptions.walks % kWalksBeforeTracking == 0) extendTracking(frame.caller());
  }
  return path + compactAddress(frame.pc());
}

bool defersMessage(const FailedCheck& check) {
  return check.failure == Failure::kIndexOutOfBounds && deferred_messages::areAllowed();
}

/// Good until the next safepoint.
uint64_t keyOf(Thread& thread, uint64_t place, const FailedCheck& check) {
  constexpr uint64_t kRangeSpread = 0x9E3779B97F4A7C15;
  const uint64_t first = static_cast<uint32_t>(check.first);
  if (check.failure != Failure::kIndexOutOfBounds)
    return place + (keysByFirstOperand(check.failure) ? first * kOperandSpread : 0);
  const uint64_t spread = thread.recentExceptions.rangeSpread = defersMessage(check) ? 0 : kRangeSpread;
  return place + ((static_cast<uint64_t>(check.second) << 32) + first + 1) * spread;
}

Result<Object*> construct(Thread& thread, const FailedCheck& check) {
  const Thrown thrown = throwFailure(thread, check);
  if (thread.pendingException.get()->type() != known(exceptionClassOf(check.failure))) return thrown;
  return thread.takeException();
}

Result<Object*> exceptionFor(Thread& thread, const FailedCheck& check) {
  const HandleScope scope(thread);
  const uint64_t place = placeOf(thread);
  Handle<> original = thread.handle(thread.recentExceptions.find(keyOf(thread, place, check)));
  if (original.isNull()) {
    original = thread.handle(SIPHON_TRY(construct(thread, check)));
    // In a full heap it gets no trace, but the next one may.
    if (original->getObject(offsets.Throwable_backtrace) == nullptr) return original.get();
    if (defersMessage(check)) deferred_messages::defer(original.get(), check);
    thread.recentExceptions.put(keyOf(thread, place, check), original.get());
  }
  const bool lacksMessage = defersMessage(check);
  const Handle<> copy = thread.handle(SIPHON_TRY(copyObject(thread, original)));
  copy->setObject(offsets.Throwable_cause, copy.get());  // That is how Throwable says that it has none yet.
  if (lacksMessage) {
    deferred_messages::defer(copy.get(), check);
    // Deferral may have ended while the copy was allocated.
    if (!defersMessage(check)) SIPHON_TRY(deferred_messages::complete(thread, copy));
  }
  return copy.get();
}

}  // namespace

Value makeException(Thread& thread, Value first, Value second, Value failure) {
  const FailedCheck check{static_cast<Failure>(failure.bits), first.asInt(), second.asInt()};
  return Value::ofObject(exceptionFor(thread, check).valueOrDefault());
}

}  // namespace siphon::jit::runtime
