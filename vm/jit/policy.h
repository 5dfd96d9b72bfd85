#pragma once

#include "vm/code/compiled_method.h"

namespace siphon::jit {

/// The code has gone a slow way that compiling it again would avoid. Enough of those retire it.
void noteSlowPath(CompiledMethod& code);

}  // namespace siphon::jit
