#pragma once

#include "vm/jit/ir/graph.h"

namespace siphon::jit {

/// Whether the stores of a loop's body are one statement, written out for one element after another: each is what the
/// first would be if all its accesses were `direction` elements farther on than for the one before.
bool repeatOneStatement(const Loop& loop, std::span<Node* const> stores, int direction);

}  // namespace siphon::jit
