// A check that keeps failing gives the same stack trace again and again, and often the same message. So a thread keeps
// its recent exceptions by site, path of calls and operands, and hands out copies, which share those.

#include "vm/jit/repeated_failures.h"

#include "vm/runtime/allocation.h"
#include "vm/runtime/failed_check.h"
#include "vm/thread/physical_frame.h"
#include "vm/thread/recent_failures.h"

namespace siphon::jit::runtime {
namespace {

/// The entry for the operands 0 and this has the site's stack trace, with any message. No check of two operands fails
/// with this one, and no check of one operand fails with 0.
constexpr int32_t kAnyOperand = -1;

RecentFailures& recentFailuresOf(Thread& thread) {
  if (thread.recentFailures == nullptr) thread.recentFailures = std::make_unique<RecentFailures>();
  return *thread.recentFailures;
}

uint64_t recordPath(RecentFailures& recent, FrameAnchor callers) {
  CallPath& oldest = recent.paths[recent.pathsRecorded++ % recent.paths.size()];
  oldest.record(callers);
  return oldest.fingerprint;
}

/// The entries for the check that has just failed in the innermost frame, by its operands.
class EntriesOfSite {
 public:
  explicit EntriesOfSite(Thread& thread) : thread_(thread) {
    // A frame's callers cannot change, so it keeps their fingerprint in slot 0, which its code clears on entry.
    // That outlasts collections, since the stack keeps their code alive.
    const PhysicalFrame frame(thread.anchor);
    uint64_t& kept = frame.slots()[0].bits;
    if (kept == 0) kept = recordPath(recentFailuresOf(thread), frame.caller());
    place_ = kept + compactAddress(*frame.returnSlot());
  }

  Object* find(int32_t first, int32_t second) const {
    const RecentFailures::Entry& entry = recentFailuresOf(thread_).entryFor(place_, first, second);
    const bool matches = entry.place == place_ && entry.first == first && entry.second == second;
    return matches ? entry.exception.get() : nullptr;
  }
  void put(int32_t first, int32_t second, const Object* exception) const {
    recentFailuresOf(thread_).entryFor(place_, first, second) = {place_, first, second, Ref::to(exception)};
  }

 private:
  Thread& thread_;
  uint64_t place_;
};

Result<Object*> copyOf(Thread& thread, Handle<> exception) {
  Object* copy = SIPHON_TRY(copyObject(thread, exception));
  copy->setObject(offsets.Throwable_cause, copy);  // That is how Throwable says that it has none yet.
  return copy;
}

Result<Object*> construct(Thread& thread, const FailedCheck& check) {
  const Thrown thrown = throwFailure(thread, check);
  if (thread.pendingException.get()->type() != known(exceptionClassOf(check.failure))) return thrown;
  return thread.takeException();
}

Result<Object*> withMessageOf(Thread& thread, Handle<> exception, const FailedCheck& check) {
  const Handle<> message = thread.handle(SIPHON_TRY(newMessage(thread, check)));
  Object* copy = SIPHON_TRY(copyOf(thread, exception));
  copy->setObject(offsets.Throwable_detailMessage, message.get());
  return copy;
}

Result<Object*> exceptionFor(Thread& thread, const FailedCheck& check) {
  const HandleScope scope(thread);
  const EntriesOfSite entries(thread);
  if (Object* original = entries.find(check.first, check.second)) return copyOf(thread, thread.handle(original));

  Object* similar = entries.find(0, kAnyOperand);
  Object* made =
      SIPHON_TRY(similar != nullptr ? withMessageOf(thread, thread.handle(similar), check) : construct(thread, check));
  // In a full heap it gets no trace, but the next one may.
  if (made->getObject(offsets.Throwable_backtrace) == nullptr) return made;
  if (similar == nullptr) entries.put(0, kAnyOperand, made);
  entries.put(check.first, check.second, made);
  return copyOf(thread, thread.handle(made));
}

}  // namespace

Value makeException(Thread& thread, Value first, Value second, Value failure) {
  const FailedCheck check{static_cast<Failure>(failure.bits), first.asInt(), second.asInt()};
  return Value::ofObject(exceptionFor(thread, check).valueOrDefault());
}

}  // namespace siphon::jit::runtime
