#include <algorithm>

#include "vm/jit/ir/writer.h"
#include "vm/jit/passes/passes.h"
#include "vm/jit/queries.h"

namespace siphon::jit {
namespace {

void resolveInputs(Node* node) {
  for (Node*& input : node->inputs) input = resolve(input);
}

class Simplifier {
 public:
  explicit Simplifier(Graph& graph) : graph_(graph), out_(graph), cutOff_(graph.blockCount()) {}

  void run() {
    for (Block* block : graph_.blocks) {
      if (block != graph_.entry() && (block->predecessors.empty() || cutOff_.has(block->id))) {
        keepOnly(block, nullptr);
      } else {
        rewrite(block);
      }
      graph_.queries.poll();
    }
    for (const Loop* loop : graph_.loops) refineLoopPhis(loop->header);
    graph_.analyze();
    graph_.applyReplacements();
  }

 private:
  /// Removes the block's other edges out.
  void keepOnly(Block* block, Block* kept) {
    for (Block* successor : block->successors) {
      if (successor == kept) continue;
      if (successor->isLoopHeader && successor->predecessors[0] == block) cutOff_.add(successor->id);
      successor->removePredecessor(block);
    }
    block->successors.assign(kept != nullptr ? 1 : 0, kept);
  }

  void rewrite(Block* block) {
    Vector<Node*> nodes = std::exchange(block->nodes, {});
    bool extendsPredecessor =
        !block->isLoopHeader && block->predecessors.size() == 1 && block->predecessors[0]->successors.size() == 1;
    if (extendsPredecessor) {
      absorb(block);
    } else {
      block->nodes.reserve(nodes.size());
      out_.enter(block);
    }
    if (!block->isLoopHeader && block != graph_.entry()) {
      for (Node* phi : block->phis) rewritePhi(phi);
    }
    for (Node* node : nodes) {
      if (!rewriteNode(node)) break;
    }
  }

  /// Goes on in the block's predecessor, which takes over its edges.
  void absorb(Block* block) {
    Block* predecessor = block->predecessors[0];
    predecessor->nodes.pop_back();
    predecessor->successors = std::exchange(block->successors, {});
    for (Block* successor : predecessor->successors) {
      std::replace(successor->predecessors.begin(), successor->predecessors.end(), block, predecessor);
    }
    out_.resume(predecessor);
  }

  void rewritePhi(Node* phi) {
    resolveInputs(phi);
    if (std::count(phi->inputs.begin(), phi->inputs.end(), phi->input(0)) == std::ssize(phi->inputs)) {
      phi->replacement = phi->input(0);
    } else {
      out_.refinePhi(phi);
    }
  }

  /// Now that the back edges are known. It is the next run that profits.
  void refineLoopPhis(const Block* header) {
    if (cutOff_.has(header->id) || header->predecessors.size() < 2) return;
    for (Node* phi : header->phis) {
      if (phi->type != Type::kRef) continue;
      resolveInputs(phi);
      out_.refinePhi(phi);
    }
  }

  /// False once the block has ended.
  bool rewriteNode(Node* node) {
    resolveInputs(node);
    Block* block = out_.block();
    if (node->op == Op::kSwitch && node->input(0)->isConstant()) {
      auto key = static_cast<int32_t>(node->input(0)->immediate);
      return endAs(node, Op::kJump, block->successors[node->subjectAs<SwitchTable>().successorFor(key)]);
    }
    if (node->op == Op::kBranch || node->op == Op::kGuard) {
      Condition condition = node->condition();
      if (std::optional<bool> outcome = out_.evaluate(condition)) {
        if (node->op == Op::kBranch) return endAs(node, Op::kJump, block->successors[*outcome ? 0 : 1]);
        return *outcome || endAs(node, Op::kTrap, nullptr);
      }
    }
    if (Node* simpler = out_.add(node); simpler != node) node->replacement = simpler;
    return true;
  }

  bool endAs(Node* node, Op op, Block* successor) {
    node->op = op;
    node->inputs = {};
    out_.append(node);
    keepOnly(out_.block(), successor);
    if (successor != nullptr) successor->frequency = out_.block()->frequency;
    return false;
  }

  Graph& graph_;
  Writer out_;
  /// Loop headers that have lost their way in.
  BitSet cutOff_;
};

}  // namespace

bool simplify(Graph& graph) {
  Simplifier(graph).run();
  removeRedundantPhis(graph);
  return true;
}

}  // namespace siphon::jit
