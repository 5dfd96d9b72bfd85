#pragma once

#include <string_view>

#include "vm/base/function_ref.h"

namespace siphon {

/// Runs the commands of -XX:OnError or -XX:OnOutOfMemoryError, which have semicolons between, each in a shell of its
/// own. `say` gets the lines that report on them. Short commands need no allocation, so a crash may ask.
void runUserCommands(std::string_view commands, FunctionRef<void(std::string_view)> say);

}  // namespace siphon
