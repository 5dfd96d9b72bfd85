// Lengauer and Tarjan's algorithm with path compression, in O(m log n) and without recursion. Semi-NCA is simpler, but
// quadratic on a long list whose items a second collection holds too.
//
// Nodes go by their number in depth-first order, in which the root is 0. Three arrays do two jobs each, one after the
// other, so that a node costs 20 bytes.
#include <algorithm>
#include <utility>

#include "tools/jheap/graph.h"

namespace siphon::tools {
namespace {

class DominatorSearch {
 public:
  explicit DominatorSearch(const Graph& graph) : graph_(graph), numberOf_(graph.size(), kNoNode) {}

  Column<Node> run() {
    numberNodes();
    collectPredecessors();
    findSemidominators();
    for (Node w = 1; w < dominator_.size(); w++) {
      if (dominator_[w] != semi_[w]) dominator_[w] = dominator_[dominator_[w]];
    }
    Column<Node>& nodeOf = label_;
    for (Node node = 0; node < graph_.size(); node++) {
      if (numberOf_[node] != kNoNode) nodeOf[numberOf_[node]] = node;
    }
    for (Node& each : numberOf_) each = each == kNoNode || each == 0 ? kNoNode : nodeOf[dominator_[each]];
    return std::move(numberOf_);
  }

 private:
  struct Predecessor {
    Node number;
    uint32_t next;
  };

  void numberNodes() {
    Column<uint32_t>& nextEdge = semi_;
    Column<uint32_t>& lastEdge = label_;
    for (Column<Node>* column : {&ancestor_, &nextEdge, &lastEdge}) column->reserve(graph_.size());
    auto enter = [&](Node node, Node parent) {
      numberOf_[node] = ancestor_.size();
      ancestor_.push_back(parent);
      nextEdge.push_back(graph_.starts[node]);
      lastEdge.push_back(graph_.starts[node + 1]);
      for (const Node target : graph_.edgesOf(node)) {
        if (!isStrong(target)) continue;
        __builtin_prefetch(&numberOf_[target]);
        __builtin_prefetch(&graph_.starts[target]);
      }
      return numberOf_[node];
    };
    for (Node at = enter(graph_.root(), kNoNode); at != kNoNode;) {
      if (nextEdge[at] == lastEdge[at]) {
        at = ancestor_[at];
      } else if (const Node target = graph_.edges[nextEdge[at]++]; isStrong(target) && numberOf_[target] == kNoNode) {
        at = enter(target, at);
      }
    }
  }

  /// A predecessor with a lower number is itself a candidate for semidominator. Only the others are listed.
  void collectPredecessors() {
    Column<uint32_t>& firstPredecessor = label_;
    std::fill(firstPredecessor.begin(), firstPredecessor.end(), kNoNode);
    semi_ = ancestor_;
    predecessors_.reserve(graph_.edges.size());
    for (Node node = graph_.size(); node-- > 0;) {  // The root comes first, and settles its targets.
      const Node v = numberOf_[node];
      if (v == kNoNode) continue;
      for (const Node target : graph_.edgesOf(node)) {
        if (!isStrong(target)) continue;
        const Node w = numberOf_[target];
        if (v < w) {
          semi_[w] = std::min(semi_[w], v);
        } else if (v > w && semi_[w] != 0) {
          predecessors_.push_back({v, firstPredecessor[w]});
          firstPredecessor[w] = predecessors_.size() - 1;
        }
      }
    }
  }

  /// Until w has had its turn, dominator_[w] starts the list of the nodes whose semidominator it is.
  void findSemidominators() {
    dominator_.assign(ancestor_.size(), kNoNode);
    for (Node w = ancestor_.size(); w-- > 0;) {
      for (Node v = dominator_[w], next = 0; v != kNoNode; v = next) {
        next = dominator_[v];
        const Node u = lowestAbove(v, w);
        dominator_[v] = semi_[u] < w ? u : w;
      }
      if (w == 0) break;
      for (uint32_t at = label_[w]; at != kNoNode; at = predecessors_[at].next) {
        semi_[w] = std::min(semi_[w], semi_[lowestAbove(predecessors_[at].number, w)]);
      }
      label_[w] = w;
      const Node semi = semi_[w];
      dominator_[w] = semi == ancestor_[w] ? semi : std::exchange(dominator_[semi], w);
    }
  }

  /// Of v and its ancestors with numbers above `limit`, the one with the lowest semidominator.
  Node lowestAbove(Node v, Node limit) {
    // The links are turned round on the way up, and lead back down.
    Node below = kNoNode;
    while (ancestor_[v] > limit) below = std::exchange(v, std::exchange(ancestor_[v], below));
    while (below != kNoNode) {
      if (semi_[label_[v]] < semi_[label_[below]]) label_[below] = label_[v];
      v = std::exchange(below, std::exchange(ancestor_[below], ancestor_[v]));
    }
    return label_[v];
  }

  const Graph& graph_;
  Column<Node> numberOf_;
  Column<Node> ancestor_, semi_, label_, dominator_;
  Column<Predecessor> predecessors_;
};

}  // namespace

Column<Node> findDominators(const Graph& graph) { return DominatorSearch(graph).run(); }

}  // namespace siphon::tools
