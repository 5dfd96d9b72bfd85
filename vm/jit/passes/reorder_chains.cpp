#include <algorithm>
#include <optional>

#include "vm/jit/passes/passes.h"

// Source code adds from left to right, so `sum + a + b` has each addition wait for `sum`. An integer chain gives the
// same result in any order, and is done soonest if it takes its operands as they become ready.
namespace siphon::jit {
namespace {

/// Longer than anything that an iteration works out without waiting for the one before.
constexpr int64_t kCarriedDelay = 1000;

/// The op that the node can share a chain with, if any.
std::optional<Op> chainOf(const Node* node) {
  const Op op = node->op == Op::kSub ? Op::kAdd : node->op;
  const bool isLink = (op == Op::kAdd || op == Op::kXor || op == Op::kOr) && !isFloating(node->type);
  return isLink ? std::optional(op) : std::nullopt;
}

struct Operand {
  Node* value;
  bool isSubtracted;
};

/// Makes the link combine the two.
Operand join(Node* link, Op op, Operand first, Operand second) {
  if (first.isSubtracted && !second.isSubtracted) std::swap(first, second);
  link->op = first.isSubtracted == second.isSubtracted ? op : Op::kSub;
  link->inputs[0] = first.value;
  link->inputs[1] = second.value;
  return {link, first.isSubtracted};
}

bool isCounter(const Node* phi) {
  const Node* next = phi->inputs.back();
  return next->op == Op::kAdd && next->input(0) == phi && next->input(1)->isConstant();
}

/// Roughly, in cycles.
int latencyOf(const Node* node) {
  return node->has(kReads | kNeedsChecks | kCalls) ? 4 : node->op == Op::kMul || node->op == Op::kMulHigh ? 3 : 1;
}

class ChainOrder {
 public:
  explicit ChainOrder(Graph& graph) : graph_(graph), notes_(graph.nodeCount()) {}

  bool run() {
    bool changed = false;
    for (Block* block : graph_.blocks) {
      timePhis(*block);
      findInnerLinks(*block);
      bool hasMoved = false;
      for (Node* node : block->nodes) {
        time(node);
        if (const std::optional<Op> op = chainOf(node); op && !noteOf(node).isInner) hasMoved |= reorder(node, *op);
      }
      if (hasMoved) std::ranges::stable_sort(block->nodes, {}, [this](const Node* node) { return noteOf(node).place; });
      changed |= hasMoved;
    }
    return changed;
  }

 private:
  struct Note {
    int64_t readyAt = 0;
    /// The index in its block of the node that it is or follows, and how far behind that it comes.
    std::pair<uint32_t, uint32_t> place;
    /// Only the next link of its chain uses it.
    bool isInner = false;
  };

  Note& noteOf(const Node* node) { return notes_[node->id]; }

  void timePhis(const Block& block) {
    if (block.isLoopHeader) carriedAt_ += kCarriedDelay;
    for (const Node* phi : block.phis) {
      time(phi);
      if (block.isLoopHeader && !isCounter(phi)) noteOf(phi).readyAt = carriedAt_;
    }
  }

  void time(const Node* node) {
    const Loop* loop = node->block->loop;
    const bool isCarriedInField =
        node->op == Op::kLoadField && loop != nullptr && (loop->writes >> node->alias & 1) != 0;
    int64_t start = isCarriedInField ? carriedAt_ : 0;
    for (const Node* input : node->inputs) start = std::max(start, noteOf(input).readyAt);
    noteOf(node).readyAt = start + latencyOf(node);
  }

  /// No chain spans a call or safepoint, where more values would then be live.
  void findInnerLinks(const Block& block) {
    uint32_t first = 0;
    for (uint32_t index = 0; index < block.nodes.size(); index++) {
      const Node* node = block.nodes[index];
      noteOf(node).place = {index, 0};
      if (node->has(kCalls | kSafepoint)) first = index;
      if (!chainOf(node)) continue;
      for (const Node* input : node->inputs) {
        noteOf(input).isInner = chainOf(input) == chainOf(node) && input->block == &block && input->useCount == 1 &&
                                noteOf(input).place.first >= first;
      }
    }
  }

  void collect(Node* last, Vector<Node*>& links, Vector<Operand>& operands) {
    for (Vector<Operand> work{{last, false}}; !work.empty();) {
      const auto [node, isSubtracted] = work.back();
      work.pop_back();
      if (node != last && !noteOf(node).isInner) {
        operands.push_back({node, isSubtracted});
        continue;
      }
      links.push_back(node);
      work.push_back({node->input(1), isSubtracted != (node->op == Op::kSub)});
      work.push_back({node->input(0), isSubtracted});
    }
  }

  bool reorder(Node* last, Op op) {
    if (!noteOf(last->input(0)).isInner && !noteOf(last->input(1)).isInner) return false;
    Vector<Node*> links;
    Vector<Operand> operands;
    collect(last, links, operands);
    auto timeOf = [this](Operand operand) { return noteOf(operand.value).readyAt; };
    std::ranges::stable_sort(operands, {}, timeOf);
    // A constant can only be an immediate on the right.
    const auto variable = std::ranges::find_if(operands, [](Operand operand) { return !operand.value->isConstant(); });
    if (variable == operands.end()) return false;
    std::rotate(operands.begin(), variable, variable + 1);

    int64_t readyAt = timeOf(operands[0]);
    for (const Operand operand : std::span(operands).subspan(1)) readyAt = std::max(readyAt, timeOf(operand)) + 1;
    if (readyAt >= noteOf(last).readyAt) return false;
    noteOf(last).readyAt = readyAt;

    std::ranges::sort(links, {}, [this](const Node* link) { return noteOf(link).place; });
    Operand result = operands[0];
    for (size_t i = 0; i < links.size(); i++) {
      result = join(links[i], op, result, operands[i + 1]);
      if (links[i] != last) links[i]->range = {};
      placeAfterInputs(links[i]);
    }
    return true;
  }

  void placeAfterInputs(const Node* link) {
    for (const Node* input : link->inputs) {
      if (input->block != link->block) continue;
      const auto [index, behind] = noteOf(input).place;
      noteOf(link).place = std::max(noteOf(link).place, std::pair(index, behind + 1));
    }
  }

  Graph& graph_;
  Vector<Note> notes_;
  /// When the values are ready that the latest loop carries.
  int64_t carriedAt_ = 0;
};

}  // namespace

bool reorderChains(Graph& graph) { return ChainOrder(graph).run(); }

}  // namespace siphon::jit
