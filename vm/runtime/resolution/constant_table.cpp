#include "vm/runtime/resolution/constant_table.h"

#include "vm/object/mirror.h"
#include "vm/runtime/deferred_messages.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/loader/class_loader.h"

namespace siphon {
namespace {

constexpr std::string_view kMessageConstructor = "(Ljava/lang/String;)V";

/// Enough of a throwable to make one like it. The original would keep the classes of its stack trace alive.
struct Likeness {
  Class* type;
  Ref* message;

  static Likeness of(const Object* throwable, MetadataUnit& memory) {
    Class* type = throwable->type();
    while (!type->loader()->isBoot() || type->findMethod("<init>", kMessageConstructor) == nullptr) type = type->super;
    return {type, memory.addRoot(throwable->getObject(offsets.Throwable_detailMessage))};
  }

  Result<Object*> make(Thread& thread) const {
    return construct(thread, *type, kMessageConstructor, {Handle<>(message)});
  }
};

struct SavedError {
  Likeness error;
  /// Its type is null if there was none.
  Likeness cause;
};

}  // namespace

bool Outcome::settleOnPendingError(Thread& thread, MetadataUnit& memory) {
  if (!pendingExceptionIs(thread, KnownClass::kLinkageError)) return true;
  const HandleScope scope(thread);
  const Handle<> error = thread.handle(thread.takeException());
  const Handle<> cause = thread.handle(error->getObject(offsets.Throwable_cause));
  const bool hasCause = !cause.isNull() && cause.get() != error.get();
  if (hasCause && !deferred_messages::complete(thread, cause).ok()) return true;
  auto* saved = memory.make<SavedError>();
  saved->error = Likeness::of(error.get(), memory);
  if (hasCause) saved->cause = Likeness::of(cause.get(), memory);
  if (!settle(compactAddress(saved) | kFailed)) return false;
  (void)throwObject(thread, error.get());
  return true;
}

Thrown Outcome::repeatError(Thread& thread) const {
  const SavedError& saved = *Compact<SavedError>::fromAddress(bits_.load() & ~kFailed);
  const HandleScope scope(thread);
  const Handle<> error = thread.handle(SIPHON_TRY(saved.error.make(thread)));
  if (saved.cause.type != nullptr) {
    const Object* cause = SIPHON_TRY(saved.cause.make(thread));
    error->setObject(offsets.Throwable_cause, cause);
  }
  return throwObject(thread, error.get());
}

ResolvedConstants& ResolvedConstants::create(Class& type) {
  auto* made = static_cast<ResolvedConstants*>(type.unit->allocate(type.constants.count() * sizeof(uint32_t)));
  ResolvedConstants* earlier = nullptr;
  return type.linkState->constants.compare_exchange_strong(earlier, made) ? *made : *earlier;
}

}  // namespace siphon
