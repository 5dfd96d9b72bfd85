#pragma once

#include "vm/thread/thread.h"

namespace siphon {

/// Gives memory back if the program has gone quiet, and returns when to call again. May collect. The thread that
/// handles references calls it while it waits, so that no other has to be started.
Deadline releaseMemoryIfIdle(Thread& thread);

}  // namespace siphon
