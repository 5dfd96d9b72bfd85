#pragma once

#include "vm/jit/ir/graph.h"
#include "vm/jit/machine_code.h"
#include "vm/jit/request.h"

namespace siphon::jit {

/// Moves what it can of the arithmetic of accesses into addressing modes, or out of loops. Passes that compare
/// accesses cannot follow it.
bool foldAddresses(Graph& graph);
/// Finds the pairs of operations on bits that one instruction does, and stores that cut a value short by themselves.
bool combineBitOperations(Graph& graph);
/// Makes a shift and an addition of a multiplication by a neighbour of a power of two, which a hash would wait for.
bool splitProducts(Graph& graph);
/// Whether one instruction for addresses multiplies by it.
constexpr bool isAddressFactor(int64_t factor) { return factor == 3 || factor == 5 || factor == 9; }

/// Fits the graph to the instruction set: folds loads and masks into the comparisons that use them, and gives a Copy to
/// each constant that its user cannot take as an immediate. Needs the use counts.
bool lowerToX64(Graph& graph);
/// Generates the code of a lowered and laid-out graph, and lends it to `use`. Touches no object.
void generateCode(Graph& graph, const Request& request, FunctionRef<void(const MachineCode&)> use);

/// Compiled code uses AVX2, BMI2, FMA and their kin: x86-64-v3.
bool processorRunsCompiledCode();
/// Whether vector loops may use AVX-512.
bool hasWideVectors();
/// Whether a vector loop can do the op of this pure node, with so many bytes for an int, and with or without AVX-512.
bool hasVectorForm(const Node* node, int intSize, bool isWideSet);

}  // namespace siphon::jit
