#pragma once

#include <span>

#include "vm/cache/cache.h"

// Cached code and hints tell of earlier runs, which may have done other work than this one. So a run that goes on for
// long forgets them, a few methods at a time, and compiles what is still hot from its own profiles.
namespace siphon::jit {

/// The methods of code that has just been adopted; the compiled one is the first.
void noteCachedHints(std::span<Method* const> methods, cache::Layer layer);
/// Its new code may have inlined some of those.
void noteCompiled(Method& method);
/// From then on no cached code is adopted.
bool hasRefreshBegun();

}  // namespace siphon::jit
