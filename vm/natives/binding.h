#pragma once

#include "vm/base/result.h"
#include "vm/object/method.h"
#include "vm/thread/thread.h"

// Finds the body of a native method: a builtin, or else what RegisterNatives gave, or else a library's function.
namespace siphon {

/// The NativeBinder.
Result<void> bindNative(Thread& thread, Method& method);
/// Sets Method::jniFunction, if it is null, from the libraries of the holder's loader, and returns it.
Result<void*> linkJniFunction(Thread& thread, Method& method);

}  // namespace siphon
