#pragma once

#include "vm/base/result.h"
#include "vm/object/method.h"

namespace siphon {

/// Sets Method::nativeFunction before a native method's first call, or throws UnsatisfiedLinkError. natives/ supplies
/// it. The function also takes the lock of a synchronized method, and keeps its own HandleScope.
inline constinit Result<void> (*bindNativeMethod)(Thread& thread, Method& method) = nullptr;

}  // namespace siphon
