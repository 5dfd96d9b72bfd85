#pragma once

#include "vm/base/function_ref.h"

namespace siphon {

/// Has faults and abort() write a crash report before they end the process.
void installFaultHandlers();

/// Runs `access`, which holds no resource, and returns false if it touched a mapping past the end of its file.
bool runCatchingBusError(FunctionRef<void()> access);
/// The same for any fault, and for abort().
bool runCatchingFaults(FunctionRef<void()> action);

}  // namespace siphon
