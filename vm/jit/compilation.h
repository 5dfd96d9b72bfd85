#pragma once

#include "vm/jit/installation.h"
#include "vm/thread/thread.h"

namespace siphon::jit {

/// Takes one method through all the passes and installs its code. Runs on a compiler thread, and stops at safepoints.
Outcome compile(Thread& thread, const Request& request);

}  // namespace siphon::jit
