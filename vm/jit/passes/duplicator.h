#pragma once

#include "vm/jit/ir/graph.h"

namespace siphon::jit {

/// Copies regions of an analysed graph, and afterwards has each use take its value from the version that ran.
///
/// A region is an innermost loop, or one block outside any other region; only its first block has edges in from
/// outside. Until finish(), all nodes, copied or new, name the original values.
class Duplicator {
 public:
  /// The blocks of a copy, in the order of the region's.
  using Blocks = std::span<Block* const>;

  explicit Duplicator(Graph& graph);

  /// The copy leaves to the same places as the region. Its first block has no predecessors yet, and those that would
  /// go back to it have no successors.
  Blocks copy(Blocks region);
  /// Adds an edge to a version of `original`, with the phi inputs that this has for its predecessor at `index`.
  static void connect(Block* from, Block* to, const Block* original, size_t index);
  /// Adds the edges to `to` that stand for the loop's back edges in a copy of it.
  static void connectLatches(const Loop& loop, Blocks copy, Block* to);
  /// Makes an empty block the way into a loop, which goes on with the values that a copy of it has reached there.
  static void handOver(Block* from, Block* header);
  /// Of the blocks of a region or a copy, and of the edges out.
  static void scaleFrequencies(Blocks blocks, float factor);
  /// An empty block that leads nowhere yet, reached from `from` as its successor at `index`.
  Block* divert(Block* from, size_t index, float frequency);

  /// Leaves the graph analysed and simplified. Returns whether anything was copied.
  bool finish();

 private:
  struct Version {
    /// The first block of the original.
    Block* region;
    /// Empty for the original itself.
    Vector<Node*> values = {};
  };

  Version* versionOf(const Block* block) const {
    return block->id < versionOfBlock_.size() ? versionOfBlock_[block->id] : nullptr;
  }
  bool hasVersions(const Node* value) const {
    return value != nullptr && value->id < indexOfValue_.size() && indexOfValue_[value->id] != kNoVersions;
  }
  void claim(Blocks region);
  Node* copyNode(const Node* node, Block* block, Version& version);
  Node* valueIn(Block* block, Node* value);
  State* stateIn(Block* block, State* state);
  VirtualState* virtualsIn(Block* block, VirtualState* virtuals);

  static constexpr uint32_t kNoVersions = UINT32_MAX;

  Graph& graph_;
  Vector<Version*> versionOfBlock_;
  /// Among the values of its region.
  Vector<uint32_t> indexOfValue_;
  /// By block: values that have been looked for there, and what was found.
  Vector<Vector<std::pair<Node*, Node*>>> found_;
  /// Their inputs are the original value still.
  Vector<Node*> newPhis_;
  /// For the block at hand: states, and what stands for them.
  Vector<std::pair<State*, State*>> states_;
  /// Marks the states that name no value with versions.
  uint32_t unaffected_ = 0;
};

}  // namespace siphon::jit
