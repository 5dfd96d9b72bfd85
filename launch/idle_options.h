#pragma once

#include <string>

namespace siphon::launch {

/// Remembers an option that was accepted, but has no effect.
void noteIdleOption(std::string option);
/// Names them all in one line: in the GC log, and on standard error if that is a terminal.
void reportIdleOptions();

}  // namespace siphon::launch
