#include "vm/jit/regalloc/allocation.h"

#include <algorithm>

#include "vm/jit/regalloc/linear_scan.h"

namespace siphon::jit {
namespace {

bool needsSlot(const Lifetime& lifetime) {
  return std::ranges::any_of(lifetime.intervals, [](const Interval* interval) { return !interval->location.exists(); });
}

/// Whether `next` is stored only where `earlier` is dead. If it starts in a register, that is after its own node.
bool canFollowInSlot(const Lifetime& next, const Lifetime& earlier) {
  const Interval& first = *next.intervals[0];
  if (first.from <= earlier.ranges.front().from || first.from != gapOf(first.from) + kAtResult ||
      !first.location.exists())
    return false;
  return std::ranges::none_of(next.ranges, [&](Range own) {
    return std::ranges::any_of(earlier.ranges, [=](Range other) { return own.from < other.to && other.from < own.to; });
  });
}

}  // namespace

Allocation::Allocation(Graph& graph) : graph_(graph), lifetimes_(graph) {
  assignRegisters(graph, lifetimes_);
  assignSlots();
  connectIntervals();
  placeStores();
  for (const Block* block : graph.blocks) {
    for (const Node* phi : block->phis) {
      Location to = locationOf(phi, lifetimes_.extentOf(block).from);
      for (size_t i = 0; i < phi->inputs.size(); i++) {
        int end = lifetimes_.extentOf(block->predecessors[i]).to - 1;
        if (Location from = locationOf(phi->input(i), end); from != to)
          moves_.push_back({end, phi->input(i), from, to});
      }
    }
  }
  std::stable_sort(moves_.begin(), moves_.end(), [](const Move& a, const Move& b) { return a.position < b.position; });
  findRoots();
}

/// Values whose lifetimes do not overlap from end to end share a slot. So does a loop's phi with its next value if it
/// can, which saves a copy in each iteration.
void Allocation::assignSlots() {
  Vector<int> busyUntil{kNever};
  for (Lifetime& lifetime : lifetimes_.all) {
    if (lifetime.slot >= 0 || !needsSlot(lifetime)) continue;
    // A store can come before the node inside which the value leaves its register, or another value dies.
    int start = gapOf(lifetime.ranges.front().from);
    auto free = std::find_if(busyUntil.begin(), busyUntil.end(), [=](int end) { return end <= start; });
    lifetime.slot = static_cast<int>(free - busyUntil.begin());
    int& end = free != busyUntil.end() ? *free : busyUntil.emplace_back();
    end = lifetime.ranges.back().to;

    const Node* phi = lifetime.value;
    if (phi->op != Op::kPhi || !phi->block->isLoopHeader || phi->input(1)->isConstant()) continue;
    Lifetime& next = lifetimes_.of(phi->input(1));
    if (next.slot >= 0 || !needsSlot(next) || !canFollowInSlot(next, lifetime)) continue;
    next.slot = lifetime.slot;
    end = std::max(end, next.ranges.back().to);
  }
  slotCount_ = static_cast<int>(busyUntil.size());
}

void Allocation::connectIntervals() {
  for (const Lifetime& lifetime : lifetimes_.all) {
    for (size_t i = 1; i < lifetime.intervals.size(); i++) {
      int position = lifetime.intervals[i]->from;
      if (position == lifetimes_.extentOf(lifetimes_.blockAt(position)).from) continue;
      Location from = lifetime.locationAt(position - 1);
      Location to = lifetime.locationAt(position);
      if (from != to) moves_.push_back({std::min(position, gapOf(position) + kAtInputs), lifetime.value, from, to});
    }
  }
  for (const Block* block : graph_.blocks) {
    for (const Block* successor : block->successors) connectEdge(block, successor);
  }
}

void Allocation::connectEdge(const Block* from, const Block* to) {
  int start = lifetimes_.extentOf(to).from;
  int end = lifetimes_.extentOf(from).to - 1;
  // An exception leaves from inside the call.
  bool isLanding = from->terminator()->op == Op::kCatch && to == from->successors[1];
  int leaves = isLanding ? lifetimes_.positionOf(from->nodes.end()[-2]) + kAtCall : end;
  lifetimes_.liveInto(to).forEach([&](size_t index) {
    const Lifetime& lifetime = lifetimes_.all[index];
    if (lifetime.intervals.size() == 1) return;
    Move move{from->terminator()->op == Op::kJump ? end : start, lifetime.value, lifetime.locationAt(leaves),
              lifetime.locationAt(start)};
    if (move.from != move.to) moves_.push_back(move);
  });
}

/// A value never changes, so one store at its definition can stand for all that put it in its slot.
void Allocation::placeStores() {
  Vector<float> storeFrequency(lifetimes_.all.size());
  auto indexOf = [this](const Move& move) { return &lifetimes_.of(move.value) - lifetimes_.all.data(); };
  for (const Move& move : moves_) {
    if (move.to.isSlot()) storeFrequency[indexOf(move)] += lifetimes_.blockAt(move.position)->frequency;
  }
  for (size_t i = 0; i < lifetimes_.all.size(); i++) {
    Lifetime& lifetime = lifetimes_.all[i];
    lifetime.isStoredAtDefinition =
        lifetime.slot >= 0 &&
        (!lifetime.intervals[0]->location.exists() || lifetime.value->block->frequency <= storeFrequency[i] * 1.01F);
  }
  std::erase_if(moves_,
                [&](const Move& move) { return move.to.isSlot() && lifetimes_.of(move.value).isStoredAtDefinition; });
  for (const Lifetime& lifetime : lifetimes_.all) {
    const Interval& first = *lifetime.intervals[0];
    if (!lifetime.isStoredAtDefinition || !first.location.exists()) continue;
    int position = gapOf(first.from) + (first.from == gapOf(first.from) ? kAtInputs : kAtResult);
    moves_.push_back({position, lifetime.value, first.location, Location::ofSlot(lifetime.slot)});
  }
}

void Allocation::findRoots() {
  for (const Block* block : graph_.blocks) {
    for (const Node* node : block->nodes) {
      if (needsRoots(node)) rootPositions_.push_back(lifetimes_.positionOf(node) + kAtCall);
    }
  }
  roots_.resize(rootPositions_.size());
  for (const Lifetime& lifetime : lifetimes_.all) {
    if (lifetime.value->type != Type::kRef) continue;
    // An allocation has no object yet at its own safepoint.
    int defined = gapOf(lifetime.ranges.front().from) + kPositionsPerNode;
    for (Range range : lifetime.ranges) {
      auto position = std::lower_bound(rootPositions_.begin(), rootPositions_.end(), std::max(range.from, defined));
      for (; position != rootPositions_.end() && *position < range.to; ++position) {
        Vector<Location>& roots = roots_[position - rootPositions_.begin()];
        Location location = roots.emplace_back(lifetime.locationAt(*position));
        if (location.isRegister() && lifetime.isStoredAtDefinition) roots.push_back(Location::ofSlot(lifetime.slot));
      }
    }
  }
}

std::span<const Move> Allocation::movesIn(Range range) const {
  auto before = [](int limit) { return [=](const Move& move) { return move.position < limit; }; };
  auto first = std::partition_point(moves_.begin(), moves_.end(), before(range.from));
  return {first, std::find_if_not(first, moves_.end(), before(range.to))};
}

std::span<const Location> Allocation::rootsAt(const Node* node) const {
  auto position = std::lower_bound(rootPositions_.begin(), rootPositions_.end(), lifetimes_.positionOf(node));
  return roots_[position - rootPositions_.begin()];
}

}  // namespace siphon::jit
