#pragma once

#include "vm/thread/thread.h"

namespace siphon::jit::runtime {

/// Returns the exception for a FailedCheck, without throwing it. Throws what keeps it from that.
Value makeException(Thread& thread, Value first, Value second, Value failure);

}  // namespace siphon::jit::runtime
