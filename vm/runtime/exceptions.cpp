#include "vm/runtime/exceptions.h"

#include <algorithm>
#include <atomic>

#include "vm/base/flags.h"
#include "vm/heap/heap.h"
#include "vm/object/mirror.h"
#include "vm/runtime/allocation.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/out_of_memory_hook.h"
#include "vm/runtime/stack_trace.h"
#include "vm/runtime/strings.h"

namespace siphon {
namespace {

/// Indexed by Exhausted.
constexpr std::string_view kExhaustedMessages[] = {"Java heap space", "Metaspace", "Compressed class space",
                                                   "Requested array size exceeds VM limit",
                                                   "GC overhead limit exceeded"};
/// How many OutOfMemoryErrors of a full heap get a stack trace.
constexpr size_t kTracedErrorCount = 4;

constexpr KnownClass kSharedExceptions[] = {KnownClass::kNullPointerException, KnownClass::kArithmeticException,
                                            KnownClass::kArrayIndexOutOfBoundsException,
                                            KnownClass::kClassCastException, KnownClass::kArrayStoreException};

/// The errors that are thrown when none can be made.
struct PreallocatedErrors {
  /// These are shared, and have no stack trace.
  Ref* outOfMemory[std::size(kExhaustedMessages)];
  Ref* stackOverflow;
  Ref* fastThrow[std::size(kSharedExceptions)];
  /// Each of these is used once.
  Ref* traced[kTracedErrorCount];
  std::atomic<size_t> tracedUsed;
};

constinit PreallocatedErrors preallocated{};

/// With no constructor run. Throwable's methods allow for that.
Result<Ref*> preallocate(Thread& thread, KnownClass id) {
  Class* type = SIPHON_TRY(loadKnown(thread, id));
  SIPHON_TRY(initializeClass(thread, *type));
  return GlobalHandles::addStrong(SIPHON_TRY(newInstance(thread, *type)));
}

/// A new error like `shared`, with a stack trace. If the heap is full, `shared` itself.
Object* copyWithTrace(Thread& thread, Handle<> shared) {
  Class& type = *shared->type();
  const HandleScope scope(thread);
  const Handle<> error = thread.handle(Heap::allocate(thread, type, type.instanceSize));
  if (error.isNull()) return shared.get();
  error->setObject(offsets.Throwable_detailMessage, shared->getObject(offsets.Throwable_detailMessage));
  fillInBacktrace(thread, error);
  return error.get();
}

/// Allocates nothing, since each attempt would cost another full collection.
Object* takeTracedError(Thread& thread, Object* shared) {
  const size_t index = preallocated.tracedUsed++;
  if (index >= kTracedErrorCount) return shared;
  Object* error = preallocated.traced[index]->get();
  GlobalHandles::release(preallocated.traced[index]);
  error->setObject(offsets.Throwable_detailMessage, shared->getObject(offsets.Throwable_detailMessage));
  fillInReservedBacktrace(thread, error);
  return error;
}

}  // namespace

Thrown throwObject(Thread& thread, Object* exception) {
  thread.pendingException = Ref::to(exception);
  return {};
}

Thrown throwNew(Thread& thread, KnownClass type) { return throwWithMessage(thread, type, {}); }

Thrown throwWithMessage(Thread& thread, KnownClass type, std::string_view message, Handle<> cause) {
  const Class* string = known(KnownClass::kString);
  if (string == nullptr || string->state == ClassState::kLoaded) fatal("the class library cannot start: {}", message);
  thread.takeException();
  const HandleScope scope(thread);
  Class& exceptionClass = *SIPHON_TRY(loadKnown(thread, type));
  Object* exception = nullptr;
  if (message.data() == nullptr) {
    exception = SIPHON_TRY(construct(thread, exceptionClass, "()V"));
  } else {
    const Handle<String> text = thread.handle(SIPHON_TRY(newString(thread, message)));
    exception = SIPHON_TRY(construct(thread, exceptionClass, "(Ljava/lang/String;)V", {text}));
  }
  if (!cause.isNull()) exception->setObject(offsets.Throwable_cause, cause.get());
  return throwObject(thread, exception);
}

bool pendingExceptionIs(Thread& thread, KnownClass type) {
  return known(type) != nullptr && isInstance(thread.pendingException.get(), *known(type));
}

Thrown throwOutOfMemory(Thread& thread, Exhausted what) {
  const Handle<> shared(preallocated.outOfMemory[static_cast<size_t>(what)]);
  if (preallocated.stackOverflow == nullptr) {
    fatal("out of memory while the VM starts: {}", kExhaustedMessages[static_cast<size_t>(what)]);
  }
  if (outOfMemoryHook != nullptr) outOfMemoryHook(thread, kExhaustedMessages[static_cast<size_t>(what)]);
  const bool heapIsFull = what == Exhausted::kHeap || what == Exhausted::kGcOverhead;
  return throwObject(thread, heapIsFull ? takeTracedError(thread, shared.get()) : copyWithTrace(thread, shared));
}

Thrown throwStackOverflow(Thread& thread) {
  if (preallocated.stackOverflow == nullptr) fatal("stack overflow while the VM starts");
  return throwObject(thread, copyWithTrace(thread, Handle<>(preallocated.stackOverflow)));
}

Result<void> preallocateErrors(Thread& thread) {
  for (size_t i = 0; i < std::size(kExhaustedMessages); i++) {
    preallocated.outOfMemory[i] = SIPHON_TRY(preallocate(thread, KnownClass::kOutOfMemoryError));
    const String* message = SIPHON_TRY(newString(thread, kExhaustedMessages[i]));
    preallocated.outOfMemory[i]->get()->setObject(offsets.Throwable_detailMessage, message);
  }
  for (Ref*& error : preallocated.traced) {
    error = SIPHON_TRY(preallocate(thread, KnownClass::kOutOfMemoryError));
    SIPHON_TRY(reserveBacktrace(thread, Handle<>(error)));
  }
  preallocated.stackOverflow = SIPHON_TRY(preallocate(thread, KnownClass::kStackOverflowError));
  for (size_t i = 0; flags.OmitStackTraceInFastThrow && i < std::size(kSharedExceptions); i++) {
    preallocated.fastThrow[i] = SIPHON_TRY(preallocate(thread, kSharedExceptions[i]));
  }
  return {};
}

Object* sharedException(KnownClass type) {
  const size_t index = std::ranges::find(kSharedExceptions, type) - kSharedExceptions;
  return index < std::size(kSharedExceptions) ? Handle<>(preallocated.fastThrow[index]).get() : nullptr;
}

Thrown throwNullPointer(Thread& thread) { return throwNew(thread, KnownClass::kNullPointerException); }

Thrown throwNotOwner(Thread& thread) {
  return throwWithMessage(thread, KnownClass::kIllegalMonitorStateException, "current thread is not owner");
}

}  // namespace siphon
