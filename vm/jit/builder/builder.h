#pragma once

#include "vm/jit/ir/graph.h"
#include "vm/jit/request.h"

namespace siphon::jit {

/// Translates the method, and those that it inlines, into the empty graph. Returns why it cannot, or null.
const char* buildGraph(Graph& graph, const Request& request);

}  // namespace siphon::jit
