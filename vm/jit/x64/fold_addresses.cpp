#include <algorithm>

#include "vm/jit/ir/linear_form.h"
#include "vm/jit/x64/lower.h"

namespace siphon::jit {
namespace {

constexpr int64_t kMaxOffset = 1 << 20;

using Indexes = Vector<std::pair<Node*, LinearForm>>;

/// An index is zero-extended, so a constant can move into the displacement only if the rest is not negative. That is so
/// of the index of an earlier access.
void foldIndexOffsets(const Block& block, Indexes& earlier) {
  constexpr size_t kMaxEarlier = 16;
  for (Node* access : block.nodes) {
    if (!access->isElementAccess() || access->input(1)->isConstant()) continue;
    auto rebase = [&](Node* base, int64_t offset) {
      if (std::abs(offset) > kMaxOffset) return false;
      access->immediate = offset * classfile::sizeInBytes(access->access);
      access->inputs[1] = base;
      return true;
    };
    Node* index = access->input(1);
    if (index->op == Op::kAdd && index->input(1)->isConstant() && index->input(0)->range.low >= 0 &&
        rebase(index->input(0), index->input(1)->immediate))
      continue;
    LinearForm form(index);
    auto like =
        std::ranges::find_if(earlier, [&](const auto& other) { return form.distanceFrom(other.second).has_value(); });
    if (like != earlier.end() && rebase(like->first, form.distanceFrom(like->second).value_or(0))) continue;
    if (earlier.size() == kMaxEarlier) earlier.erase(earlier.begin());
    earlier.emplace_back(index, std::move(form));
  }
}

bool isLongSumIn(const Block* block, const Node* value) {
  return value->op == Op::kAdd && value->type == Type::kLong && value->block == block && !value->input(0)->isConstant();
}

void foldDisplacement(Node* access, Node*& part) {
  if (!isLongSumIn(access->block, part) || !part->input(1)->isConstant()) return;
  const int64_t displacement = part->input(1)->immediate;
  if (displacement < -kMaxOffset || displacement > kMaxOffset) return;
  access->immediate += displacement;
  part = part->input(0);
}

/// The offset of a raw access is a long, so its parts can be added as they are. With no object, one is the base.
void foldRawOffset(Node* access) {
  Node*& base = access->inputs[0];
  Node*& offset = access->inputs[1];
  foldDisplacement(access, offset);
  if (!base->isNull() || access->access == BasicType::kReference || !isLongSumIn(access->block, offset)) return;
  base = offset->input(1);
  offset = offset->input(0);
  foldDisplacement(access, base);
  foldDisplacement(access, offset);
}

/// Scaling both the reference and the index takes one more instruction, unless the array's address is at hand. It can
/// be, in a loop in which nothing moves objects.
void keepAddresses(Graph& graph, const Loop& loop) {
  constexpr size_t kMaxAddresses = 5;
  for (const Block* block : loop.blocks) {
    if (std::any_of(block->nodes.begin(), block->nodes.end(),
                    [](const Node* node) { return node->has(kSafepoint | kCalls); }))
      return;
  }
  Vector<Node*> addresses;
  for (const Block* block : loop.blocks) {
    for (Node* node : block->nodes) {
      if (!node->isElementAccess() || loop.defines(node->input(0)) || node->input(1)->isConstant()) continue;
      if (classfile::sizeInBytes(node->access) == 1 && !node->input(0)->isConstant()) continue;
      auto known = std::find_if(addresses.begin(), addresses.end(),
                                [=](Node* address) { return address->input(0) == node->input(0); });
      if (known == addresses.end()) {
        if (addresses.size() == kMaxAddresses) continue;
        known = addresses.insert(known, graph.newNode(Op::kAddress, Type::kLong, {node->input(0)}));
        loop.preheader()->insertBeforeTerminator(*known);
      }
      node->inputs[0] = *known;
    }
  }
}

}  // namespace

bool foldAddresses(Graph& graph) {
  // The indexes on the way to the latest block with accesses. They serve the rest of an unrolled search, past its
  // exits.
  Indexes earlier;
  const Block* latest = nullptr;
  for (const Block* block : graph.blocks) {
    if (std::ranges::any_of(block->nodes, &Node::isElementAccess)) {
      if (block->loop == nullptr || latest == nullptr || latest->loop != block->loop || !latest->dominates(block))
        earlier.clear();
      foldIndexOffsets(*block, earlier);
      latest = block;
    }
    for (Node* node : block->nodes) {
      if (node->op == Op::kLoadRaw || node->op == Op::kStoreRaw) foldRawOffset(node);
    }
  }
  for (const Loop* loop : graph.loops) {
    if (loop->isInnermost) keepAddresses(graph, *loop);
  }
  return true;
}

}  // namespace siphon::jit
