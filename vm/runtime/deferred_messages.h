#pragma once

#include "vm/base/result.h"
#include "vm/object/field.h"
#include "vm/runtime/failed_check.h"

// The message of a failed range check costs thirty times as much as the rest of its exception, and is seldom read. So
// hot code leaves the index and the length in the exception, with a placeholder for a message, and whatever could read
// Throwable.detailMessage completes it first.
namespace siphon::deferred_messages {

/// A root, once initialize() has run.
inline constinit Ref* placeholder = nullptr;

Result<void> initialize(Thread& thread);
/// Whether the program may be given a new exception with the placeholder, and compiled code one to copy. The answer
/// holds until the next safepoint.
bool areAllowed();
/// Gives a new ArrayIndexOutOfBoundsException its operands and the placeholder.
void defer(Object* exception, const FailedCheck& check);

bool isMessage(const Field& field);
/// Replaces the placeholder, if the throwable has it.
Result<void> complete(Thread& thread, Handle<> throwable);
/// The same if the thread has lately made that message; otherwise false. Objects do not move.
bool completeQuickly(Thread& thread, Object* throwable);
/// The program is about to learn the field's offset. If it is that of messages, completes them all and defers no more.
Result<void> noteOffsetExposed(Thread& thread, const Field& field);
/// As Throwable.toString() of a class that overrides nothing, in modified UTF-8. Allocates nothing in the heap.
std::string describe(const Object* throwable);

}  // namespace siphon::deferred_messages
