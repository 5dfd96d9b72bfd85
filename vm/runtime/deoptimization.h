#pragma once

#include <cstdint>

#include "vm/thread/thread.h"

namespace siphon {

/// Follows a change to a fact that compiled code may assume; see CodeRegistry. When it returns, no thread will run
/// another instruction of such code. Takes a safepoint only if there is some.
void invalidateDependents(Thread& thread, uintptr_t key);

}  // namespace siphon
