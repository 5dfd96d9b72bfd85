#pragma once

#include "vm/code/compiled_method.h"

namespace siphon::jit {

/// The countdown of a method that has not run yet.
int32_t fullCountdown();

/// The code has gone a slow way that compiling it again would avoid. Enough of those retire it.
void noteSlowPath(CompiledMethod& code);
/// Retires the code for one that tracks its call path.
void requireCallPath(CompiledMethod& code);

}  // namespace siphon::jit
