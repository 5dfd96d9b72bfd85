#pragma once

#include "vm/jit/regalloc/lifetimes.h"

namespace siphon::jit {

struct Move {
  /// Moves at one position happen at once. Relative to a node's position they are at 0 and kAtInputs before it, and
  /// at kAtResult after it, or before it if it is a Jump. Relative to a block's start they are at 0 and kAtInputs.
  int position;
  Node* value;
  /// None for a constant.
  Location from;
  Location to;
};

/// Where every value of a laid-out graph is at every position, and the moves that make it so.
class Allocation {
 public:
  explicit Allocation(Graph& graph);

  const Lifetimes& lifetimes() const { return lifetimes_; }
  /// None for a constant.
  Location locationOf(const Node* value, int position) const {
    return value->has(kFloating) ? Location() : lifetimes_.of(value).locationAt(position);
  }
  std::span<const Move> movesIn(Range range) const;
  /// The registers and slots that hold references at a node for which needsRoots().
  std::span<const Location> rootsAt(const Node* node) const;
  /// Slot 0 is kept free.
  int slotCount() const { return slotCount_; }

  /// Deoptimisation collects only to make removed objects.
  static bool needsRoots(const Node* node) { return node->has(kSafepoint) || node->virtuals != nullptr; }

 private:
  void assignSlots();
  void connectIntervals();
  void connectEdge(const Block* from, const Block* to);
  void placeStores();
  void findRoots();

  Graph& graph_;
  Lifetimes lifetimes_;
  int slotCount_ = 1;
  Vector<Move> moves_;
  Vector<int> rootPositions_;
  Vector<Vector<Location>> roots_;
};

}  // namespace siphon::jit
