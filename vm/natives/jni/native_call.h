#pragma once

#include "vm/object/method.h"
#include "vm/thread/thread.h"

namespace siphon {

/// The NativeFunction of every method that is implemented through JNI. x64/hot_entry.cpp generates its usual case.
Value callJniMethod(Thread& thread, Value* arguments, Method& method);

/// What a C function leaves in the two result registers.
struct COutcome {
  uint64_t integer;
  double floating;
};

/// The end of that, for a thread that is running again and still has the handles of the call.
Value finishJniCall(Thread& thread, const Method& method, COutcome outcome, LocalFrame* callersFrames);

/// The frames of local references that C code opens within one native call. Those that it leaves open end with the
/// call. For a running thread.
void pushLocalFrame(Thread& thread);
/// Does nothing if this call has none open.
void popLocalFrame(Thread& thread);
/// Before a thread that opened frames outside any native call detaches.
void dropLocalFrames(Thread& thread);

}  // namespace siphon
