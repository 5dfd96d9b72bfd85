#pragma once

namespace siphon::interpreter {

/// Generates the routines that have no Java frame: all of `stubs` but the interpreter's entry, and the entries of the
/// method-handle methods and of Object.<init>.
void generateStubs();

}  // namespace siphon::interpreter
