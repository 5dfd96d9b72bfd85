#pragma once

#include "vm/thread/thread.h"

namespace siphon::launch {

/// Starts the VM and the class library, once the options are read. Returns the calling thread, which is "main" and is
/// running. A start that fails says why and ends the process with status 1, as HotSpot's does.
Thread& bootVm();

}  // namespace siphon::launch
