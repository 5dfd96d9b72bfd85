#pragma once

#include <optional>
#include <span>
#include <vector>

#include "vm/base/result.h"
#include "vm/thread/stack_walker.h"
#include "vm/thread/thread.h"

namespace siphon {

/// Records the thread's frames in Throwable.backtrace and depth, as fillInStackTrace() does. Runs no Java code and
/// throws nothing: without the memory for it, the trace stays empty.
void fillInBacktrace(Thread& thread, Handle<> throwable);
/// For an error that is made ahead of need: sets memory aside for a short trace, which the second call fills.
Result<void> reserveBacktrace(Thread& thread, Handle<> throwable);
void fillInReservedBacktrace(Thread& thread, Object* throwable);

/// Innermost first. Their classes live as long as the throwable keeps this trace.
std::vector<JavaFrame> backtraceOf(const Object* throwable);
/// The frame in which the throwable was made, unless its trace leaves that out.
std::optional<JavaFrame> originOf(const Object* throwable);

/// The frames of `target`, hidden ones too, as thread dumps show them: of any thread at a safepoint, or else of the
/// calling `thread`. Handles in the caller's HandleScope keep their classes alive. Never collects.
std::vector<JavaFrame> captureFrames(Thread& thread, Thread& target, size_t maxDepth = SIZE_MAX);

/// A StackTraceElement[].
Result<Object*> newStackTrace(Thread& thread, std::span<const JavaFrame> frames);
Result<void> initializeStackTraceElement(Thread& thread, Handle<> element, const JavaFrame& frame);

}  // namespace siphon
