#pragma once

#include "vm/object/method.h"
#include "vm/thread/thread.h"

namespace siphon {

/// The NativeFunction of every method that is implemented through JNI.
Value callJniMethod(Thread& thread, Value* arguments, Method& method);

/// The frames of local references that C code opens within one native call. Those that it leaves open end with the
/// call. For a running thread.
void pushLocalFrame(Thread& thread);
/// Does nothing if this call has none open.
void popLocalFrame(Thread& thread);
/// Before a thread that opened frames outside any native call detaches.
void dropLocalFrames();

}  // namespace siphon
