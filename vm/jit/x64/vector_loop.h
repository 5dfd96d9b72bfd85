#pragma once

#include "vm/codegen/macro_assembler.h"
#include "vm/jit/ir/vector_program.h"

namespace siphon::jit {

/// Runs the program on the inputs in Thread::arguments, and leaves its results there. Changes the registers that a C
/// function may.
void emitVectorLoop(MacroAssembler& masm, const VectorProgram& program);

}  // namespace siphon::jit
