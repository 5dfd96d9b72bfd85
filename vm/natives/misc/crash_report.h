#pragma once

#include <csignal>

#include "vm/base/function_ref.h"

namespace siphon {

/// Has faults and abort() print a report on stderr before they end the process.
void installFaultHandlers();

/// Runs `access`, which holds no resource, and returns false if it touched a mapping past the end of its file.
bool runCatchingBusError(FunctionRef<void()> access);

}  // namespace siphon
