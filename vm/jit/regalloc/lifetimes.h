#pragma once

#include <climits>

#include "vm/jit/ir/graph.h"
#include "vm/jit/regalloc/location.h"

// The start of each block, and each node, takes four positions. Phis are defined at the start of their block. A node's
// first position is a gap for moves; the others follow.
namespace siphon::jit {

inline constexpr int kPositionsPerNode = 4;
/// Inputs are read. A result that must not share a register with anything the node needs is defined here.
inline constexpr int kAtInputs = 1;
/// A call destroys the registers, and the frame state is read.
inline constexpr int kAtCall = 2;
inline constexpr int kAtResult = 3;
inline constexpr int kNever = INT_MAX;

constexpr int gapOf(int position) { return position & -kPositionsPerNode; }

/// Includes `from`, and not `to`.
struct Range {
  int from;
  int to;
};

struct Lifetime;

/// A stretch of a lifetime in which the value stays in one place.
struct Interval {
  Lifetime* lifetime;
  int from;
  int to;
  /// A register, or none for the value's stack slot.
  Location location;
  /// The first of the lifetime's ranges that the allocator has not passed.
  uint32_t nextRange = 0;
};

struct Lifetime {
  Node* value = nullptr;
  /// In order.
  Vector<Range> ranges = {};
  /// The positions at which it must be in a register, in order.
  Vector<int> uses = {};
  Vector<Interval*> intervals = {};

  /// A register that would save a move, and a phi whose register would.
  Location hint = {};
  Lifetime* feedsPhi = nullptr;

  int slot = -1;
  /// The slot is written once, where the value is defined, and holds it from then on.
  bool isStoredAtDefinition = false;

  /// At or after the position.
  int nextUse(int position) const;
  /// Before the position, or -1.
  int lastUse(int position) const;
  /// The first interval that ends after the position.
  Interval* intervalAt(int position) const;
  Location locationAt(int position) const {
    Location location = intervalAt(position)->location;
    return location.exists() ? location : Location::ofSlot(slot);
  }
};

/// Where each value of a laid-out graph is live and used.
class Lifetimes {
 public:
  explicit Lifetimes(Graph& graph);

  Lifetime& of(const Node* value) const { return all[indexOfNode_[value->id]]; }
  int positionOf(const Node* node) const { return positionOfNode_[node->id]; }
  Range extentOf(const Block* block) const { return extentOfBlock_[block->id]; }
  Block* blockAt(int position) const { return blockAtGap_[position / kPositionsPerNode]; }
  int endPosition() const { return static_cast<int>(blockAtGap_.size()) * kPositionsPerNode; }
  /// Indexes into `all`; without the block's phis.
  const BitSet& liveInto(const Block* block) const { return liveIn_[block->id]; }

  /// In the order of their definitions.
  mutable Vector<Lifetime> all;

 private:
  void number();
  void findLiveValues();
  void buildRanges(Block* block);
  BitSet liveOutOf(const Block* block) const;

  Graph& graph_;
  Vector<int> positionOfNode_;
  Vector<uint32_t> indexOfNode_;
  Vector<Range> extentOfBlock_;
  Vector<Block*> blockAtGap_;
  Vector<BitSet> liveIn_;
};

}  // namespace siphon::jit
