#include <fmt/core.h>

#include <algorithm>

#include "vm/jit/ir/graph.h"

namespace siphon::jit {
namespace {

class Verifier {
 public:
  explicit Verifier(Graph& graph) : graph_(graph), defined_(graph.nodeCount()) {}

  std::string run() {
    for (Block* block : graph_.blocks) {
      checkEdges(*block);
      for (Node* phi : block->phis) define(*phi, *block);
      for (Node* node : block->nodes) checkNode(*node, *block);
    }
    for (Block* block : graph_.blocks) {
      for (Node* phi : block->phis) checkPhi(*phi);
    }
    return fault_;
  }

 private:
  void require(bool holds, std::string_view what, char kind, uint32_t id) {
    if (!holds && fault_.empty()) fault_ = fmt::format("{}{}: {}", kind, id, what);
  }
  void require(bool holds, std::string_view what, const Node& node) { require(holds, what, 'n', node.id); }
  void require(bool holds, std::string_view what, const Block& block) { require(holds, what, 'B', block.id); }

  void checkEdges(const Block& block) {
    require(!block.nodes.empty() && block.terminator()->has(kEndsBlock), "has no end", block);
    for (const Block* successor : block.successors) {
      require(successor->indexOfPredecessor(&block) < successor->predecessors.size(), "has a one-sided edge", block);
      require(block.successors.size() == 1 || successor->predecessors.size() == 1, "has a critical edge", block);
    }
    for (size_t i = 0; i < block.predecessors.size(); i++) {
      const Block* predecessor = block.predecessors[i];
      require(std::count(predecessor->successors.begin(), predecessor->successors.end(), &block) == 1,
              "has a one-sided edge", block);
      require(block.dominates(predecessor) == (block.isLoopHeader && i > 0), "has a misplaced back edge", block);
    }
  }

  void define(const Node& node, const Block& block) {
    require(node.block == &block && !defined_.has(node.id), "is misplaced", node);
    defined_.add(node.id);
  }

  void checkUse(const Node& user, const Node& value, const Block& where) {
    require(value.replacement == nullptr, "uses a replaced node", user);
    require(value.type != Type::kVoid, "uses a node with no value", user);
    require(value.has(kFloating) || (defined_.has(value.id) && value.block->dominates(&where)),
            "uses a value that is not defined there", user);
  }

  void checkNode(Node& node, const Block& block) {
    require(node.has(kEndsBlock) == (&node == block.terminator()), "ends its block early", node);
    require(node.state != nullptr || !(node.has(kSafepoint) || node.op == Op::kGuard), "has no state", node);
    for (const Node* input : node.inputs) {
      require(input->op != Op::kVirtualObject, "uses a removed allocation", node);
      checkUse(node, *input, block);
    }
    node.forEachStateValue([&](const Node* value) { checkUse(node, *value, block); });
    if (node.has(kCommutative) ||
        (node.has(kTests) && isComparison(node.cond) && !node.loadsLeft && !node.loadsRight)) {
      require(node.input(0)->type == node.input(1)->type, "mixes types", node);
    }
    define(node, block);
  }

  void checkPhi(const Node& phi) {
    const auto& predecessors = phi.block->predecessors;
    require(phi.inputs.size() == predecessors.size(), "lacks an input for each predecessor", phi);
    for (size_t i = 0; i < std::min(phi.inputs.size(), predecessors.size()); i++) {
      require(phi.input(i)->type == phi.type, "mixes types", phi);
      checkUse(phi, *phi.input(i), *predecessors[i]);
    }
  }

  Graph& graph_;
  BitSet defined_;
  std::string fault_;
};

}  // namespace

std::string verifyGraph(Graph& graph) { return Verifier(graph).run(); }

}  // namespace siphon::jit
