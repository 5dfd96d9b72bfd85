#pragma once

#include "vm/jit/request.h"
#include "vm/thread/thread.h"

namespace siphon::jit {

enum class Outcome : uint8_t {
  kInstalled,
  kOutdated,  // An assumption failed meanwhile.
  kNoRoom,    // The code cache is full.
  kDeclined,  // Trying again would not help.
};

/// Takes one method through all the passes and installs its code. Runs on a compiler thread, and stops at safepoints.
Outcome compile(Thread& thread, const Request& request, uint32_t id);

}  // namespace siphon::jit
