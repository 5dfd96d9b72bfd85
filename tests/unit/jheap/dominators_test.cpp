#include <gtest/gtest.h>

#include <random>

#include "tools/jheap/graph.h"

namespace siphon::tools {
namespace {

std::vector<bool> reachedWithout(const Graph& graph, Node removed) {
  std::vector<bool> reached(graph.size());
  for (std::vector<Node> pending{graph.root()}; !pending.empty();) {
    const Node node = pending.back();
    pending.pop_back();
    if (!isStrong(node) || node == removed || reached[node]) continue;
    reached[node] = true;
    for (const Node target : graph.edgesOf(node)) pending.push_back(target);
  }
  return reached;
}

/// By the definition. Of the nodes whose removal cuts a node off, the nearest cuts off fewest.
Column<Node> naiveDominators(const Graph& graph) {
  const std::vector<bool> reachable = reachedWithout(graph, kNoNode);
  Column<Node> dominators(graph.size(), kNoNode);
  std::vector<int> mostLeft(graph.size(), -1);
  for (Node removed = 0; removed < graph.size(); removed++) {
    const std::vector<bool> reached = reachedWithout(graph, removed);
    const auto left = static_cast<int>(std::count(reached.begin(), reached.end(), true));
    for (Node node = 0; node < graph.size(); node++) {
      if (node == removed || !reachable[node] || reached[node] || left <= mostLeft[node]) continue;
      dominators[node] = removed;
      mostLeft[node] = left;
    }
  }
  return dominators;
}

/// A short reach makes the graph deep.
Graph randomGraph(unsigned seed) {
  std::mt19937 random(seed);
  const Node objects = 1 + random() % 40;
  const Node reach = 1 + random() % objects;
  const unsigned degree = 1 + random() % 4;
  Graph graph;
  for (Node node = 0; node <= objects; node++) {
    for (unsigned edges = 1 + random() % degree; edges > 0; edges--) {
      const Node target = (node + objects + random() % (2 * reach + 1) - reach / 2) % objects;
      const unsigned kind = random() % 20;
      graph.edges.push_back(kind == 0 ? kNoNode : kind == 1 ? target | kWeak : target);
    }
    graph.endNode();
  }
  return graph;
}

TEST(Dominators, AgreeWithTheDefinitionOnRandomGraphs) {
  for (unsigned seed = 0; seed < 1500; seed++) {
    const Graph graph = randomGraph(seed);
    const std::vector<bool> reachable = reachedWithout(graph, kNoNode);
    Column<Node> dominators = findDominators(graph);
    for (Node& dominator : dominators) {
      if (dominator != kNoNode && !reachable[dominator]) dominator = kNoNode;
    }
    ASSERT_EQ(dominators, naiveDominators(graph)) << "seed " << seed;
  }
}

TEST(Dominators, TakeALongListWhoseItemsAnArrayHoldsToo) {
  constexpr Node kLength = 200'000;
  constexpr Node kArray = 2 * kLength;
  Graph graph;
  for (Node link = 0; link < kLength; link++) {
    graph.edges.push_back(link + 1 < kLength ? link + 1 : kNoNode);
    graph.edges.push_back(link > 0 ? link - 1 : kNoNode);
    graph.edges.push_back(kLength + link);
    graph.endNode();
  }
  for (Node item = 0; item < kLength; item++) graph.endNode();
  for (Node item = 0; item < kLength; item++) graph.edges.push_back(kLength + item);
  graph.endNode();
  graph.edges.insert(graph.edges.end(), {0, kArray});
  graph.endNode();

  const Column<Node> dominators = findDominators(graph);
  EXPECT_EQ(dominators[kLength - 1], kLength - 2);
  EXPECT_EQ(std::count(dominators.begin(), dominators.end(), graph.root()), kLength + 2);
}

}  // namespace
}  // namespace siphon::tools
