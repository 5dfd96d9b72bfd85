#pragma once

#include <atomic>

#include "vm/heap/heap_snapshot.h"

namespace siphon {

/// Is given every collection, also each of several in one pause. It is called inside the pause, and must neither wait
/// nor touch the heap. The management beans set it.
inline constinit std::atomic<void (*)(const CollectionRecord&, bool full)> collectionObserver = nullptr;

}  // namespace siphon
