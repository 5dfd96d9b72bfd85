// Most objects have one holder, which is then their dominator. Only the core of the graph needs a search: the objects
// with several holders, and those that lead to one.
//
// The search is Lengauer and Tarjan's with path compression, in O(m log n) and without recursion. Semi-NCA is simpler,
// but quadratic on a long list whose items a second collection holds too.
#include <algorithm>
#include <utility>

#include "tools/jheap/graph.h"

namespace siphon::tools {
namespace {

constexpr size_t kBatchSize = 256;

class DominatorSearch {
 public:
  explicit DominatorSearch(const Graph& graph)
      : graph_(graph), links_(graph.size(), kNoNode), isShared_(graph.size(), false) {}

  Column<Node> run() {
    findHolders();
    findCore();
    numberCore();
    collectPredecessors();
    findSemidominators();
    linkCoreToDominators();
    return std::move(links_);
  }

 private:
  /// A node of the core. It goes by its number in depth-first order, in which the root is 0. To save memory, a field
  /// does other jobs before and after the one that it is named for.
  struct Vertex {
    Node ancestor, semi, label, dominator;

    uint32_t& nextEdge() { return semi; }
    uint32_t& endOfEdges() { return label; }
    uint32_t& firstPredecessor() { return label; }
    /// Starts the list of the vertices whose semidominator this is, until it has had its turn.
    Node& firstWaiting() { return dominator; }
    Node& node() { return label; }
  };
  /// Most lists have one item, so the last one needs no record: a link below the count of vertices is its number.
  struct Predecessor {
    Node number;
    uint32_t next;
  };

  size_t recordAt(uint32_t link) const { return link - vertices_.size(); }
  Predecessor predecessorAt(uint32_t link) const {
    return link < vertices_.size() ? Predecessor{link, kNoNode} : predecessors_[recordAt(link)];
  }

  void findHolders() {
    for (Node node = 0; node < graph_.size(); node++) {
      for (size_t edge = graph_.starts[node]; edge < graph_.starts[node + 1]; edge++) {
        if (edge + 2 * kLookahead < graph_.edges.size()) prefetch(links_, graph_.edges[edge + 2 * kLookahead]);
        const Node target = graph_.edges[edge];
        if (!isStrong(target) || target == node || links_[target] == node) continue;
        if (links_[target] != kNoNode) isShared_[target] = true;
        links_[target] = node;
      }
    }
  }

  bool leadsToShared(Node edge) const { return isStrong(edge) && isShared_[edge]; }

  void findCore() {
    isCore_ = isShared_;
    for (Node node = 0; node < graph_.size(); node++) {
      if (isShared_[node]) {
        links_[node] = kNoNode;
      } else if (std::ranges::any_of(graph_.edgesOf(node), [&](Node edge) { return leadsToShared(edge); })) {
        for (Node at = node; at != kNoNode && !isCore_[at]; at = std::exchange(links_[at], kNoNode)) isCore_[at] = true;
      }
    }
  }

  void numberCore() {
    vertices_.reserve(graph_.size());
    auto expect = [&](Node target) {
      prefetch(links_, target);
      prefetch(graph_.starts, target);
    };
    auto enter = [&](Node node, Node parent) {
      links_[node] = vertices_.size();
      Vertex& vertex = vertices_.emplace_back(Vertex{parent, 0, 0, kNoNode});
      vertex.nextEdge() = graph_.starts[node];
      vertex.endOfEdges() = graph_.starts[node + 1];
      for (const Node target : graph_.firstEdgesOf(node)) expect(target);
      return links_[node];
    };
    for (Node at = enter(graph_.root(), kNoNode); at != kNoNode;) {
      Vertex& vertex = vertices_[at];
      const uint32_t left = vertex.endOfEdges() - vertex.nextEdge();
      if (left == 0) {
        vertex.semi = at = vertex.ancestor;
        vertex.firstPredecessor() = kNoNode;
        continue;
      }
      const Node* edge = &graph_.edges[vertex.nextEdge()++];
      if (left > kLookahead) expect(edge[kLookahead]);
      if (left > kLookahead / 2) graph_.prefetchEdgesOf(edge[kLookahead / 2]);
      if (isStrong(*edge) && links_[*edge] == kNoNode) at = enter(*edge, at);
    }
  }

  bool isNumbered(Node node) const { return isCore_[node] && links_[node] != kNoNode; }

  void collectPredecessors() {
    predecessors_.reserve(graph_.edges.size());
    std::vector<std::pair<Node, Node>> batch;
    auto flush = [&] {
      for (auto& [v, target] : batch) prefetch(vertices_, target = links_[target]);
      for (const auto& [v, w] : batch) addPredecessor(v, w);
      batch.clear();
    };
    for (Node node = graph_.size(); node-- > 0;) {  // The root comes first, and settles its targets.
      if (!isNumbered(node)) continue;
      for (const Node target : graph_.edgesOf(node)) {
        if (!leadsToShared(target)) continue;
        prefetch(links_, target);
        batch.emplace_back(links_[node], target);
        if (batch.size() == kBatchSize) flush();
      }
    }
    flush();
  }

  /// A predecessor with a lower number is itself a candidate for semidominator. Only the others are listed.
  void addPredecessor(Node v, Node w) {
    Vertex& vertex = vertices_[w];
    if (v < w) {
      vertex.semi = std::min(vertex.semi, v);
    } else if (v > w && vertex.semi != 0) {
      const uint32_t next = std::exchange(vertex.firstPredecessor(), v);
      if (next == kNoNode) return;
      vertex.firstPredecessor() = vertices_.size() + predecessors_.size();
      predecessors_.push_back({v, next});
    }
  }

  void findSemidominators() {
    for (Node w = vertices_.size(); w-- > 0;) {
      if (w >= kLookahead) {
        prefetch(predecessors_, recordAt(vertices_[w - kLookahead].firstPredecessor()));
        if (const uint32_t soon = vertices_[w - kLookahead / 2].firstPredecessor(); soon != kNoNode) {
          prefetch(vertices_, predecessorAt(soon).number);
          prefetch(vertices_, predecessorAt(soon).next);
        }
      }
      Vertex& vertex = vertices_[w];
      for (Node v = vertex.firstWaiting(); v != kNoNode;) {
        const Node u = lowestAbove(v, w);
        v = std::exchange(vertices_[v].dominator, vertices_[u].semi < w ? u : w);
      }
      if (w == 0) break;
      for (uint32_t at = vertex.firstPredecessor(); at != kNoNode; at = predecessorAt(at).next) {
        vertex.semi = std::min(vertex.semi, vertices_[lowestAbove(predecessorAt(at).number, w)].semi);
      }
      vertex.label = w;
      const Node semi = vertex.semi;
      vertex.dominator = semi == vertex.ancestor ? semi : std::exchange(vertices_[semi].firstWaiting(), w);
    }
  }

  /// Of v and its ancestors with numbers above `limit`, the one with the lowest semidominator.
  Node lowestAbove(Node v, Node limit) {
    // The links are turned round on the way up, and lead back down.
    Node below = kNoNode;
    while (vertices_[v].ancestor > limit) below = std::exchange(v, std::exchange(vertices_[v].ancestor, below));
    while (below != kNoNode) {
      const Vertex& upper = vertices_[v];
      Vertex& lower = vertices_[below];
      if (vertices_[upper.label].semi < vertices_[lower.label].semi) lower.label = upper.label;
      v = std::exchange(below, std::exchange(lower.ancestor, upper.ancestor));
    }
    return vertices_[v].label;
  }

  void linkCoreToDominators() {
    for (Node node = 0; node < graph_.size(); node++) {
      if (node + 2 * kLookahead < graph_.size() && isCore_[node + 2 * kLookahead])
        prefetch(vertices_, links_[node + 2 * kLookahead]);
      if (isNumbered(node)) vertices_[links_[node]].node() = node;
    }
    for (Node w = 1; w < vertices_.size(); w++) {
      if (w + kLookahead < vertices_.size()) prefetch(links_, vertices_[w + kLookahead].node());
      Vertex& vertex = vertices_[w];
      if (vertex.dominator != vertex.semi) vertex.dominator = vertices_[vertex.dominator].dominator;
      links_[vertex.node()] = vertices_[vertex.dominator].node();
    }
    links_[graph_.root()] = kNoNode;
  }

  const Graph& graph_;
  /// Outside the core, each node's holder. In the core its number, or kNoNode, and in the end its dominator.
  Column<Node> links_;
  Column<bool> isShared_, isCore_;
  Column<Vertex> vertices_;
  Column<Predecessor> predecessors_;
};

}  // namespace

Column<Node> findDominators(const Graph& graph) { return DominatorSearch(graph).run(); }

}  // namespace siphon::tools
