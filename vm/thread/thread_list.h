#pragma once

#include "vm/thread/thread.h"

// How a thread joins and leaves the list that safepoints stop. For Thread::create() and detach() only.
namespace siphon {

/// Waits for any safepoint to end.
void addToThreadList(Thread& thread);
void removeFromThreadList(Thread& thread);

}  // namespace siphon
