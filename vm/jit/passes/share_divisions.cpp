#include <algorithm>

#include "vm/jit/passes/passes.h"

// A remainder follows from the quotient by a multiplication, which is several times quicker than a second division.
namespace siphon::jit {
namespace {

constexpr size_t kMaxTracked = 16;

void deriveRemainder(Graph& graph, Node* remainder, Node* quotient) {
  Block* block = remainder->block;
  Node* product = graph.newNode(Op::kMul, remainder->type, {quotient, remainder->input(1)});
  product->block = block;
  block->nodes.insert(std::ranges::find(block->nodes, remainder), product);
  remainder->op = Op::kSub;
  remainder->inputs[1] = product;
}

/// The remainder's check of the divisor is the quotient's too.
void moveAhead(Node* quotient, Node* remainder) {
  std::erase(quotient->block->nodes, quotient);
  quotient->block = remainder->block;
  remainder->block->nodes.insert(std::ranges::find(remainder->block->nodes, remainder), quotient);
}

}  // namespace

bool shareDivisions(Graph& graph) {
  Vector<Node*> divisions;
  for (const Block* block : graph.blocks) {
    std::ranges::copy_if(block->nodes, std::back_inserter(divisions), [](const Node* node) {
      return (node->op == Op::kDiv || node->op == Op::kRem) && !isFloating(node->type);
    });
  }
  bool changed = false;
  for (size_t i = 0; i < divisions.size(); i++) {
    Node* later = divisions[i];
    for (size_t j = i - std::min(i, kMaxTracked); j < i; j++) {
      Node* earlier = divisions[j];
      if (earlier->op != (later->op == Op::kDiv ? Op::kRem : Op::kDiv) || !earlier->block->dominates(later->block) ||
          !std::ranges::equal(earlier->inputs, later->inputs))
        continue;
      if (later->op == Op::kDiv) {
        // Where the quotient is seldom wanted, the remainder would wait for the product in vain.
        if (2 * later->block->frequency < earlier->block->frequency) continue;
        moveAhead(later, earlier);
      }
      later->op == Op::kDiv ? deriveRemainder(graph, earlier, later) : deriveRemainder(graph, later, earlier);
      changed = true;
      break;
    }
  }
  return changed;
}

}  // namespace siphon::jit
