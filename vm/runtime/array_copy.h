#pragma once

#include <cstdint>

#include "vm/base/result.h"
#include "vm/thread/thread.h"

namespace siphon {

/// System.arraycopy(), with all its checks. Collects only in order to throw.
Result<void> arrayCopy(Thread& thread, Object* from, int32_t fromIndex, Object* to, int32_t toIndex, int32_t length);

/// The same where no check fails and no element needs a store check; otherwise does nothing and returns false.
/// Needs no thread, so generated code may call it with no anchor.
bool tryArrayCopy(Object* from, int32_t fromIndex, Object* to, int32_t toIndex, int32_t length);

}  // namespace siphon
