#pragma once

#include "vm/thread/thread.h"

namespace siphon {

/// Stops all other threads for as long as it exists. The calling thread is running; while it waits for its turn,
/// another thread's safepoint may move objects. Scopes nest.
class SafepointScope {
 public:
  SafepointScope(Thread& thread, const char* reason);
  SafepointScope(const SafepointScope&) = delete;
  ~SafepointScope();
};

/// Whether the thread is inside a SafepointScope of its own.
bool holdsSafepoint(const Thread& thread);
/// Goes up by one when a safepoint is asked for, which makes it odd, and again when that ends.
uint32_t safepointEpoch();

/// At a safepoint, or inside withThreadListLocked(). In the order of attaching.
void forEachThread(FunctionRef<void(Thread&)> action);
/// In the same places. While it stays the same, each Thread that was seen there still exists.
uint64_t threadListRemovals();
/// Without a safepoint, for a running thread: no thread is attached or detached meanwhile. `action` must not block.
void withThreadListLocked(FunctionRef<void()> action);

}  // namespace siphon
