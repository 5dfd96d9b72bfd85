#pragma once

namespace siphon::jit {

/// Becomes the runtime's `compiler`. Its threads start when the first method is hot.
void initialize();

}  // namespace siphon::jit
