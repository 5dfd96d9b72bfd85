#pragma once

#include "tools/jheap/heap.h"

namespace siphon::tools {

/// The dominator tree. An object retains those below it: they would all be collected with it.
class Retention {
 public:
  explicit Retention(const Heap& heap) : nextSibling_(findDominators(heap.graph)) {
    firstChild_.assign(heap.graph.size(), kNoNode);
    for (Node node = heap.objectCount(); node-- > 0;) {
      const Node dominator = nextSibling_[node];
      if (dominator != kNoNode) nextSibling_[node] = std::exchange(firstChild_[dominator], node);
    }
    retained_.resize(heap.graph.size());
    uint64_t total = 0;
    auto enter = [&](Node node) {
      retained_[node] = total;
      if (node != heap.graph.root()) total += heap.shapeOf(node).bytes;
    };
    walk(heap.graph.root(), enter, [&](Node node) { retained_[node] = total - retained_[node]; });
  }

  /// With the object's own. 0 if no strong path leads to it.
  uint64_t bytes(Node node) const { return retained_[node]; }

  template <typename Visit>
  void forEachChild(Node node, Visit visit) const {
    for (Node child = firstChild_[node]; child != kNoNode; child = nextSibling_[child]) visit(child);
  }

  /// Goes through `top` and all that it retains, depth first.
  template <typename Enter, typename Leave>
  void walk(Node top, Enter enter, Leave leave) const {
    std::vector<Node> above;
    for (Node node = top;; node = nextSibling_[node]) {
      for (enter(node); firstChild_[node] != kNoNode; enter(node))
        above.push_back(std::exchange(node, firstChild_[node]));
      for (leave(node); !above.empty() && nextSibling_[node] == kNoNode; leave(node)) {
        node = above.back();
        above.pop_back();
      }
      if (above.empty()) return;
    }
  }

 private:
  Column<Node> nextSibling_, firstChild_;
  Column<uint64_t> retained_;
};

}  // namespace siphon::tools
