#pragma once

#include <unordered_map>
#include <utility>

#include "tools/jheap/heap.h"

namespace siphon::tools {

/// The dominator tree. An object retains those below it: they would all be collected with it.
class Retention {
 public:
  explicit Retention(const Heap& heap) : next_(findDominators(heap.graph)) {
    firstChild_.assign(heap.graph.size(), kNoNode);
    for (Node node = heap.objectCount(); node-- > 0;) {
      prefetch(firstChild_, next_[node - std::min<Node>(node, kLookahead)]);
      const Node dominator = next_[node];
      if (dominator == kNoNode) continue;
      const Node sibling = std::exchange(firstChild_[dominator], node);
      next_[node] = sibling == kNoNode ? dominator | kUp : sibling;
    }
    words_.resize(heap.graph.size());
    auto leave = [&](Node node) {
      uint64_t total = node == heap.graph.root() ? 0 : heap.shapeOf(node).bytes;
      forEachChild(node, [&](Node child) { total += bytes(child); });
      words_[node] = std::min<uint64_t>(total / kObjectAlignment, kHuge);
      if (words_[node] == kHuge) hugeBytes_[node] = total;
    };
    walk(heap.graph.root(), [](Node) {}, leave);
  }

  /// With the object's own. 0 if no strong path leads to it.
  uint64_t bytes(Node node) const {
    return words_[node] == kHuge ? hugeBytes_.at(node) : words_[node] * kObjectAlignment;
  }

  /// For the root or a reachable object.
  template <typename Visit>
  void forEachChild(Node node, Visit visit) const {
    for (Node child = firstChild_[node]; child < kUp; child = next_[child]) visit(child);
  }

  /// Goes through `top` and all that it retains, depth first.
  template <typename Enter, typename Leave>
  void walk(Node top, Enter enter, Leave leave) const {
    for (Node node = top;; node = next_[node]) {
      for (enter(node); firstChild_[node] != kNoNode; enter(node)) node = firstChild_[node];
      for (leave(node); node != top && next_[node] >= kUp; leave(node)) node = next_[node] - kUp;
      if (node == top) return;
    }
  }

 private:
  static constexpr Node kUp = 1U << 31;
  static constexpr uint32_t kHuge = UINT32_MAX;

  Column<Node> next_;  ///< The next sibling. After the last comes the parent, plus kUp, so a walk needs no stack.
  Column<Node> firstChild_;
  Column<uint32_t> words_;
  std::unordered_map<Node, uint64_t> hugeBytes_;  ///< From 32 GB on.
};

}  // namespace siphon::tools
