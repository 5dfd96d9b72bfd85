#include "vm/runtime/deferred_messages.h"

#include <atomic>
#include <vector>

#include "vm/heap/heap_pause.h"
#include "vm/runtime/failed_check.h"
#include "vm/runtime/strings.h"
#include "vm/thread/thread_list.h"

namespace siphon::deferred_messages {
namespace {

enum class State : uint8_t { kUnused, kInUse, kEnding, kEnded };

constinit std::atomic<State> state = State::kUnused;

bool isDeferred(const Object* throwable) {
  return throwable->getObject(offsets.Throwable_detailMessage) == placeholder->get();
}

FailedCheck checkOf(const Object* exception) {
  return {Failure::kIndexOutOfBounds, exception->get<int32_t>(offsets.ArrayIndexOutOfBoundsException_index),
          exception->get<int32_t>(offsets.ArrayIndexOutOfBoundsException_length)};
}

/// For its message among the thread's RecentExceptions. Never 0, and different for any other operands.
uint64_t keyOf(const FailedCheck& check) {
  constexpr uint64_t kOddSpread = 0xD1B54A32D192ED03;
  const uint64_t operands = static_cast<uint64_t>(check.second) << 32 | static_cast<uint32_t>(check.first);
  return __builtin_bswap64((operands + 1) * kOddSpread);
}

/// The collection spares the dead ones a message.
std::vector<Handle<>> stopDeferring(Thread& thread) {
  std::vector<Handle<>> exceptions;
  inHeapPause(thread, "CompleteMessages", GcCause::kHeapInspection, [&] {
    if (state == State::kInUse) state = State::kEnding;
    forEachThread([](Thread& stopped) { stopped.recentExceptions.clear(); });
    Heap::forEachObject([&](Object* object) {
      if (object->type() == known(KnownClass::kArrayIndexOutOfBoundsException) && isDeferred(object))
        exceptions.push_back(thread.handle(object));
    });
  });
  return exceptions;
}

}  // namespace

Result<void> initialize(Thread& thread) {
  placeholder = GlobalHandles::addStrong(SIPHON_TRY(newString(thread, "Index out of bounds")));
  return {};
}

bool areAllowed() {
  State before = state;
  return (before == State::kUnused && state.compare_exchange_strong(before, State::kInUse)) || before == State::kInUse;
}

void defer(Object* exception, const FailedCheck& check) {
  exception->set(offsets.ArrayIndexOutOfBoundsException_index, check.first);
  exception->set(offsets.ArrayIndexOutOfBoundsException_length, check.second);
  exception->setObject(offsets.Throwable_detailMessage, placeholder->get());
}

bool isMessage(const Field& field) {
  return field.holder == known(KnownClass::kThrowable) && !field.isStatic() &&
         field.offset == offsets.Throwable_detailMessage;
}

bool completeQuickly(Thread& thread, Object* throwable) {
  if (!isDeferred(throwable)) return true;
  const Object* message = thread.recentExceptions.find(keyOf(checkOf(throwable)));
  if (message == nullptr) return false;
  // Another thread may be first, and all must see the same string.
  Ref* slot = throwable->addressAt<Ref>(offsets.Throwable_detailMessage);
  Ref expected = *placeholder;
  std::atomic_ref(*slot).compare_exchange_strong(expected, Ref::to(message));
  barrier::slotWritten(slot);
  return true;
}

Result<void> complete(Thread& thread, Handle<> throwable) {
  if (completeQuickly(thread, throwable.get())) return {};
  const FailedCheck check = checkOf(throwable.get());
  const String* message = SIPHON_TRY(newString(thread, messageOf(check)));
  thread.recentExceptions.put(keyOf(check), message);
  completeQuickly(thread, throwable.get());
  return {};
}

Result<void> noteOffsetExposed(Thread& thread, const Field& field) {
  if (!isMessage(field)) return {};
  State before = State::kUnused;
  if (state.compare_exchange_strong(before, State::kEnded) || before == State::kEnded) return {};
  const HandleScope scope(thread);
  for (const Handle<> exception : stopDeferring(thread)) SIPHON_TRY(complete(thread, exception));
  state = State::kEnded;
  return {};
}

std::string describe(const Object* throwable) {
  std::string name = throwable->type()->externalName();
  const auto* message = throwable->getObject<String>(offsets.Throwable_detailMessage);
  if (message == nullptr) return name;
  return name + ": " + (isDeferred(throwable) ? messageOf(checkOf(throwable)) : message->toModifiedUtf8());
}

}  // namespace siphon::deferred_messages
