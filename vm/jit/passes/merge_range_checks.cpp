#include <algorithm>

#include "vm/jit/ir/linear_form.h"
#include "vm/jit/passes/passes.h"
#include "vm/object/profile.h"

// If a block checks several indices of one array that lie a constant apart, it need only check the lowest and the
// highest, and does so in place of the first. That may fail early, and then the checks of that place stay as they are.
namespace siphon::jit {
namespace {

constexpr size_t kMaxOpenGroups = 8;

/// `index` is below `length`, unsigned.
struct RangeCheck {
  Node* index;
  Node* length;
};

struct Group {
  Node* first;
  RangeCheck check;
  LinearForm index;
  /// From the first one's index.
  int32_t lowest = 0;
  int32_t highest = 0;
};

std::optional<RangeCheck> asRangeCheck(const Node* node) {
  // The state of a branch that was never taken leads its other way, so that guard must not fail early.
  if (node->op != Op::kGuard || node->reason == TrapReason::kUnreached) return std::nullopt;
  const auto [cond, left, right] = node->condition();
  if (cond == Cond::kBelow && right->op == Op::kArrayLength) return RangeCheck{left, right};
  if (cond == Cond::kAbove && left->op == Op::kArrayLength) return RangeCheck{right, left};
  return std::nullopt;
}

bool takesOver(Group& group, const RangeCheck& check, const LinearForm& index) {
  if (check.length != group.check.length) return false;
  const std::optional<int32_t> distance = index.distanceFrom(group.index);
  if (!distance) return false;
  group.lowest = std::min(group.lowest, *distance);
  group.highest = std::max(group.highest, *distance);
  return true;
}

void checkEnds(Graph& graph, const Group& group, Vector<Node*>& nodes) {
  const Node* first = group.first;
  auto append = [&](Node* node) {
    node->block = first->block;
    return nodes.emplace_back(node);
  };
  for (const int32_t distance : {group.lowest, group.highest}) {
    auto [index, length] = group.check;
    if (index->isConstant()) {
      index = graph.intConstant(static_cast<int32_t>(index->immediate + distance));
      if (distance == group.lowest && index->immediate >= 0) continue;
    } else if (distance != 0) {
      index = append(graph.newNode(Op::kAdd, Type::kInt, {index, graph.intConstant(distance)}));
    }
    const Condition holds =
        index->isConstant() ? Condition{Cond::kAbove, length, index} : Condition{Cond::kBelow, index, length};
    Node* guard = append(graph.newTest(Op::kGuard, holds));
    guard->state = first->state;
    guard->virtuals = first->virtuals;
    guard->reason = TrapReason::kPredicate;
  }
}

bool mergeIn(Graph& graph, Block& block) {
  Vector<Group> groups;
  const size_t dropped = std::erase_if(block.nodes, [&](Node* node) {
    const std::optional<RangeCheck> check = asRangeCheck(node);
    if (!check) return false;
    LinearForm index(check->index);
    const std::span open = std::span(groups).last(std::min(groups.size(), kMaxOpenGroups));
    if (std::ranges::any_of(open, [&](Group& group) { return takesOver(group, *check, index); })) return true;
    if (!node->state->method->profile->hasTrapped(node->state->bci, TrapReason::kPredicate))
      groups.push_back({node, *check, std::move(index)});
    return false;
  });
  if (dropped == 0) return false;

  std::erase_if(groups, [](const Group& group) { return group.lowest == group.highest; });
  Vector<Node*> nodes;
  auto next = groups.begin();
  for (Node* node : block.nodes) {
    if (next != groups.end() && node == next->first) {
      checkEnds(graph, *next++, nodes);
    } else {
      nodes.push_back(node);
    }
  }
  block.nodes = std::move(nodes);
  return true;
}

}  // namespace

bool mergeRangeChecks(Graph& graph) {
  bool changed = false;
  for (Block* block : graph.blocks) changed |= mergeIn(graph, *block);
  return changed;
}

}  // namespace siphon::jit
