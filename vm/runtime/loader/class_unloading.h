#pragma once

#include "vm/heap/heap.h"

namespace siphon {

/// Unloads classes at the end of a full collection.
HeapClient& classUnloader();

/// Until this is called Metaspace has no threshold and no limit, since the VM could neither collect nor throw yet.
/// False if it is beyond its limit already.
bool startLimitingMetaspace();

}  // namespace siphon
