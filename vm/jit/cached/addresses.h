#pragma once

#include "vm/base/number_stream.h"

// The VM's own routines, by names that are the same in every run of one build.
namespace siphon::jit {

/// A C function of the VM, or one that a library exports. False if it is neither.
bool writeFunction(NumberWriter& out, const void* function);
/// Null if its library is not there.
const void* readFunction(NumberReader& in);

/// False unless it is one of `stubs`.
bool writeStub(NumberWriter& out, const void* stub);
const void* readStub(NumberReader& in);

}  // namespace siphon::jit
