#pragma once

#include "vm/base/result.h"
#include "vm/thread/thread.h"

namespace siphon {

/// Records the thread's frames in Throwable.backtrace and depth, as fillInStackTrace() does. Runs no Java code and
/// throws nothing: without the memory for it, the trace stays empty.
void fillInBacktrace(Thread& thread, Handle<> throwable);

}  // namespace siphon
