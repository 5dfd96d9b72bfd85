#pragma once

#include "vm/base/result.h"
#include "vm/object/method.h"

namespace siphon {

/// Sets Method::nativeFunction before a native method's first call, or throws UnsatisfiedLinkError. natives/ supplies
/// it. The function also takes the lock of a synchronized method, and keeps its own HandleScope.
using NativeBinder = Result<void> (*)(Thread& thread, Method& method);
inline constinit NativeBinder bindNativeMethod = nullptr;

}  // namespace siphon
