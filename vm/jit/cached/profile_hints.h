#pragma once

#include "vm/base/number_stream.h"
#include "vm/object/method.h"

// The counts, seen classes and traps of a method's profile, kept with each piece of code that the method is part of.
// Cached code spares a method its time in the interpreter, so without them the next compilation would know nothing.
namespace siphon::jit {

void writeHints(NumberWriter& out, Method& method, bool withClasses);
/// Adds them to what this run has seen. Classes that are not loaded are left out.
void mergeHints(NumberReader& in, Method& method);
/// Leaves the method's links, and nothing else that it has learned.
void clearHints(Method& method);

}  // namespace siphon::jit
