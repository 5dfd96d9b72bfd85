#pragma once

#include <string_view>

#include "vm/thread/thread.h"

namespace siphon {

/// Does what the flags ask for at an OutOfMemoryError, once and in this order: dumps the heap, runs commands, and
/// aborts or exits.
void reactToOutOfMemory(Thread& thread, std::string_view message);

}  // namespace siphon
