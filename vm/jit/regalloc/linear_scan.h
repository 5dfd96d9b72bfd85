#pragma once

#include "vm/jit/regalloc/lifetimes.h"

namespace siphon::jit {

/// Splits the lifetimes into intervals, and gives a register to each that has a use (after Wimmer and Franz).
///
/// A value moves into a register only at a gap. It may leave one inside a node, and is then stored before that node.
void assignRegisters(Graph& graph, Lifetimes& lifetimes);

}  // namespace siphon::jit
