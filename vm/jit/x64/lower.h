#pragma once

#include "vm/jit/ir/graph.h"

namespace siphon::jit {

/// Moves what it can of the arithmetic of array accesses into addressing modes, or out of loops. Passes that compare
/// accesses cannot follow it.
bool foldAddresses(Graph& graph);

/// Fits the graph to the instruction set: folds loads and masks into the comparisons that use them, and gives a Copy to
/// each constant that its user cannot take as an immediate. Needs the use counts.
bool lowerToX64(Graph& graph);

/// Compiled code uses AVX2, BMI2, FMA and their kin: x86-64-v3.
bool processorRunsCompiledCode();

}  // namespace siphon::jit
