#pragma once

#include <string_view>

#include "vm/base/result.h"
#include "vm/object/class.h"
#include "vm/object/known.h"
#include "vm/thread/thread.h"

// Each of these leaves an exception pending: the one asked for, or the one that making it caused.
namespace siphon {

Thrown throwObject(Thread& thread, Object* exception);
/// With no message.
Thrown throwNew(Thread& thread, KnownClass type);
/// `message` is modified UTF-8; `{}` is no message.
Thrown throwWithMessage(Thread& thread, KnownClass type, std::string_view message, Handle<> cause = {});

template <typename... Args>
Thrown throwNew(Thread& thread, KnownClass type, fmt::format_string<Args...> format, Args&&... args) {
  return throwWithMessage(thread, type, fmt::format(format, static_cast<Args&&>(args)...));
}

bool pendingExceptionIs(Thread& thread, KnownClass type);

/// These two need no free heap or stack, and run no Java code.
enum class Exhausted : uint8_t { kHeap, kMetaspace, kClassSpace, kArraySize, kGcOverhead };
Thrown throwOutOfMemory(Thread& thread, Exhausted what);
Thrown throwStackOverflow(Thread& thread);
/// While the VM starts, once OutOfMemoryError and StackOverflowError can be initialised.
Result<void> preallocateErrors(Thread& thread);
/// What compiled code throws in place of a new one, under -XX:+OmitStackTraceInFastThrow; otherwise null.
Object* sharedException(KnownClass type);

Thrown throwNullPointer(Thread& thread);
Thrown throwNotOwner(Thread& thread);

}  // namespace siphon
