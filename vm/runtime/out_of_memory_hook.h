#pragma once

#include <string_view>

#include "vm/thread/thread.h"

namespace siphon {

using OutOfMemoryHook = void (*)(Thread&, std::string_view message);

/// Is given the message of each OutOfMemoryError that the VM is about to throw. Objects may move. The agent sets it
/// while the VM starts.
inline constinit OutOfMemoryHook outOfMemoryHook = nullptr;

}  // namespace siphon
