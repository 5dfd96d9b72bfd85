#pragma once

namespace siphon {

/// Has faults and abort() write a crash report before they end the process.
void installFaultHandlers();

}  // namespace siphon
