#include "vm/jit/regalloc/linear_scan.h"

#include <algorithm>
#include <numeric>

namespace siphon::jit {
namespace {

using RegisterList = std::span<const int>;

RegisterList registersFor(Type type) {
  static constexpr auto kGeneral = [] {
    std::array<int, kAllocatableGprs.size()> numbers{};
    std::transform(kAllocatableGprs.begin(), kAllocatableGprs.end(), numbers.begin(),
                   [](Gpr gpr) { return static_cast<int>(gpr); });
    return numbers;
  }();
  static constexpr auto kFloat = [] {
    std::array<int, kAllocatableFloatRegisters> numbers{};
    std::iota(numbers.begin(), numbers.end(), kGprCount);
    return numbers;
  }();
  return isFloating(type) ? RegisterList(kFloat) : RegisterList(kGeneral);
}

/// The interval's part of one of its lifetime's ranges. Empty from the end on.
Range rangeOf(const Interval& interval, size_t index) {
  const Vector<Range>& ranges = interval.lifetime->ranges;
  if (index == ranges.size() || ranges[index].from >= interval.to) return {kNever, kNever};
  return {std::max(ranges[index].from, interval.from), std::min(ranges[index].to, interval.to)};
}

/// The first range that ends after the position.
Range advance(Interval& interval, int position) {
  Range range = rangeOf(interval, interval.nextRange);
  while (range.to <= position) range = rangeOf(interval, ++interval.nextRange);
  return range;
}

int firstOverlap(const Interval& first, const Interval& second) {
  for (size_t i = first.nextRange, j = second.nextRange;;) {
    Range a = rangeOf(first, i);
    Range b = rangeOf(second, j);
    int start = std::max(a.from, b.from);
    if (start == kNever || start < std::min(a.to, b.to)) return start;
    (a.to < b.to ? i : j)++;
  }
}

/// Returns the part from the position on, which is strictly inside the interval.
Interval* split(Interval& interval, int position) {
  SIPHON_ASSERT(interval.from < position && position < interval.to);
  Lifetime& lifetime = *interval.lifetime;
  auto range =
      std::partition_point(lifetime.ranges.begin(), lifetime.ranges.end(), [=](Range r) { return r.to <= position; });
  auto* rest = make<Interval>(&lifetime, std::max(position, range->from), interval.to, Location(),
                              static_cast<uint32_t>(range - lifetime.ranges.begin()));
  interval.to = range->from < position ? position : range[-1].to;
  lifetime.intervals.insert(std::find(lifetime.intervals.rbegin(), lifetime.intervals.rend(), &interval).base(), rest);
  return rest;
}

class LinearScan {
 public:
  LinearScan(Graph& graph, Lifetimes& lifetimes) : lifetimes_(lifetimes), loopEnd_(graph.blockCount()) {
    findCalls(graph);
    for (const Loop* loop : graph.loops) {
      int end = lifetimes.extentOf(loop->header).to;
      while (end < lifetimes.endPosition() && loop->contains(lifetimes.blockAt(end)))
        end = lifetimes.extentOf(lifetimes.blockAt(end)).to;
      loopEnd_[loop->header->id] = end;
    }
  }

  void run() {
    for (Lifetime& lifetime : lifetimes_.all) {
      Interval* first = lifetime.intervals[0];
      // Phis choose before the values that come back into registers at the same place.
      allocateQueuedBefore(first->from);
      allocate(*first);
    }
    allocateQueuedBefore(kNever);
  }

 private:
  using Limits = std::array<int, Location::kRegisterCount>;

  static bool startsLater(const Interval* first, const Interval* second) { return first->from > second->from; }

  void findCalls(const Graph& graph) {
    size_t gaps = lifetimes_.endPosition() / kPositionsPerNode;
    nextCall_.assign(gaps + 1, kNever);
    nextJavaCall_.assign(gaps + 1, kNever);
    for (const Block* block : graph.blocks) {
      for (const Node* node : block->nodes) {
        if (!node->has(kCalls)) continue;
        int position = lifetimes_.positionOf(node);
        nextCall_[position / kPositionsPerNode] = position + kAtCall;
        if (node->has(kSafepoint)) nextJavaCall_[position / kPositionsPerNode] = position + kAtCall;
      }
    }
    for (size_t gap = gaps; gap-- > 0;) {
      nextCall_[gap] = std::min(nextCall_[gap], nextCall_[gap + 1]);
      nextJavaCall_[gap] = std::min(nextJavaCall_[gap], nextJavaCall_[gap + 1]);
    }
  }

  static int firstCallIn(const Interval& interval, const Vector<int>& nextCall) {
    for (size_t i = interval.nextRange;; i++) {
      Range range = rangeOf(interval, i);
      if (range.from == kNever) return kNever;
      int call = nextCall[(range.from + 1) / kPositionsPerNode];
      if (call < range.to) return call;
    }
  }

  void enqueue(Interval* interval) {
    SIPHON_ASSERT(interval->from >= position_ && interval->from == gapOf(interval->from));
    queue_.push_back(interval);
    std::push_heap(queue_.begin(), queue_.end(), startsLater);
  }

  void allocateQueuedBefore(int position) {
    while (!queue_.empty() && queue_.front()->from < position) {
      std::pop_heap(queue_.begin(), queue_.end(), startsLater);
      Interval* next = queue_.back();
      queue_.pop_back();
      allocate(*next);
    }
  }

  void moveTo(int position) {
    position_ = position;
    for (Interval*& active : active_) {
      if (active == nullptr) continue;
      int resumes = advance(*active, position).from;
      if (resumes <= position) continue;
      if (resumes != kNever) {
        inactive_.push_back(active);
        nextResumption_ = std::min(nextResumption_, resumes);
      }
      active = nullptr;
    }
    if (position < nextResumption_) return;
    nextResumption_ = kNever;
    std::erase_if(inactive_, [&](Interval* interval) {
      int resumes = advance(*interval, position).from;
      if (resumes <= position) {
        SIPHON_ASSERT(active_[interval->location.registerNumber()] == nullptr);
        active_[interval->location.registerNumber()] = interval;
        return true;
      }
      nextResumption_ = std::min(nextResumption_, resumes);
      return resumes == kNever;
    });
  }

  void allocate(Interval& interval) {
    moveTo(interval.from);
    int firstUse = interval.lifetime->nextUse(interval.from);
    int javaCall = firstCallIn(interval, nextJavaCall_);
    if (javaCall < firstUse && !passesValueOn(interval, javaCall)) return spill(interval, interval.from, javaCall);

    RegisterList registers = registersFor(interval.lifetime->value->type);
    Limits limits = limitsFor(interval, registers, javaCall);
    int chosen = -1;
    for (int number : registers) {
      if (active_[number] == nullptr && (chosen < 0 || limits[number] > limits[chosen])) chosen = number;
    }
    if (chosen >= 0) {
      chosen = followHints(interval, limits, chosen);
    } else {
      chosen = evictFor(interval, registers, limits, firstUse);
      if (chosen < 0) return spill(interval, interval.from, position_);
    }
    assign(interval, chosen, limits[chosen]);
  }

  /// Whether a value with no use before a call is still better off in a register until then.
  bool passesValueOn(const Interval& interval, int call) const {
    return interval.lifetime->value->op == Op::kParameter ||
           lifetimes_.blockAt(call)->frequency < lifetimes_.blockAt(interval.from)->frequency / 2;
  }

  /// How far the interval could keep each register once that is free.
  Limits limitsFor(const Interval& interval, RegisterList registers, int javaCall) const {
    Limits limits{};
    int call = firstCallIn(interval, nextCall_);
    for (int number : registers)
      limits[number] = std::min(interval.to, survivesLeafCall(Location::ofRegister(number)) ? javaCall : call);
    // In SSA form a value that is not live where another is defined never meets it.
    if (&interval == interval.lifetime->intervals[0]) return limits;
    for (const Interval* other : inactive_) {
      int& limit = limits[other->location.registerNumber()];
      if (rangeOf(*other, other->nextRange).from < limit) limit = std::min(limit, firstOverlap(interval, *other));
    }
    return limits;
  }

  int followHints(const Interval& interval, const Limits& limits, int best) const {
    auto serves = [&](Location hint) {
      return hint.isRegister() && active_[hint.registerNumber()] == nullptr &&
             limits[hint.registerNumber()] == limits[best];
    };
    const Lifetime& lifetime = *interval.lifetime;
    const Node* value = lifetime.value;
    bool isDefinition = &interval == lifetime.intervals[0];
    if (const Lifetime* phi = lifetime.feedsPhi) {
      for (Location hint : {phi->intervals[0]->location, phi->hint}) {
        if (serves(hint)) return hint.registerNumber();
      }
    }
    if (!isDefinition) {
      for (const Interval* earlier : lifetime.intervals) {
        if (serves(earlier->location)) return earlier->location.registerNumber();
      }
    } else if (value->op == Op::kPhi) {
      if (Location hint = hottestIncoming(value, serves); hint.exists()) return hint.registerNumber();
    }
    if (serves(lifetime.hint)) return lifetime.hint.registerNumber();
    // Most instructions overwrite their first operand.
    for (size_t i = 0; i < value->inputs.size() && isDefinition && value->op != Op::kPhi; i++) {
      Location hint = value->input(i)->has(kFloating)
                          ? Location()
                          : lifetimes_.of(value->input(i)).intervalAt(position_ - kAtCall)->location;
      if (serves(hint)) return hint.registerNumber();
    }
    return best;
  }

  template <typename Filter>
  Location hottestIncoming(const Node* phi, Filter serves) const {
    Location best;
    float bestFrequency = -1;
    for (size_t i = 0; i < phi->inputs.size(); i++) {
      const Block* predecessor = phi->block->predecessors[i];
      int end = lifetimes_.extentOf(predecessor).to;
      if (end > position_ || phi->input(i)->has(kFloating) || predecessor->frequency <= bestFrequency) continue;
      Location location = lifetimes_.of(phi->input(i)).intervalAt(end - 1)->location;
      if (!serves(location)) continue;
      best = location;
      bestFrequency = predecessor->frequency;
    }
    return best;
  }

  /// A use earlier in the current loop comes round again at its end.
  int nextNeed(const Lifetime& lifetime) const {
    int use = lifetime.nextUse(position_);
    const Loop* loop = lifetimes_.blockAt(position_)->loop;
    if (loop == nullptr) return use;
    int end = loopEnd_[loop->header->id];
    int header = lifetimes_.extentOf(loop->header).from;
    if (position_ >= end || use < end) return use;
    bool passesToNextIteration = lifetime.feedsPhi != nullptr && loop->defines(lifetime.feedsPhi->value);
    return passesToNextIteration || lifetime.lastUse(position_) >= header ? end - 1 : use;
  }

  /// Frees the register that is needed last, unless the interval itself is needed later still.
  int evictFor(const Interval& interval, RegisterList registers, const Limits& limits, int firstUse) {
    int chosen = -1;
    int latest = -1;
    for (int number : registers) {
      int need = nextNeed(*active_[number]->lifetime);
      if (limits[number] < interval.to && limits[number] == gapOf(limits[number]))
        need = std::min(need, limits[number]);
      if (need <= latest) continue;
      chosen = number;
      latest = need;
    }
    if (firstUse > latest && gapOf(firstUse) > position_) return -1;
    Interval& victim = *std::exchange(active_[chosen], nullptr);
    SIPHON_ASSERT(victim.lifetime->nextUse(position_) > gapOf(position_) + kAtInputs);
    spill(victim, outsideLoops(std::max(victim.lifetime->lastUse(position_) + 1, victim.from), position_), position_);
    return chosen;
  }

  void assign(Interval& interval, int number, int limit) {
    interval.location = Location::ofRegister(number);
    active_[number] = &interval;
    if (Lifetime* phi = interval.lifetime->feedsPhi; phi != nullptr && !phi->hint.exists())
      phi->hint = interval.location;
    if (limit == interval.to) return;
    if (limit == gapOf(limit)) return enqueue(split(interval, limit));
    spill(interval, outsideLoops(std::max(interval.lifetime->lastUse(limit), interval.from) + 1, limit), limit);
  }

  /// The latest position, or else the start of the outermost loop around it that is not before the earliest.
  int outsideLoops(int earliest, int latest) const {
    int position = latest;
    for (const Loop* loop = lifetimes_.blockAt(latest)->loop; loop != nullptr; loop = loop->parent) {
      int header = lifetimes_.extentOf(loop->header).from;
      if (header < earliest || latest >= loopEnd_[loop->header->id]) break;
      position = header;
    }
    return position;
  }

  /// Keeps the value on the stack from `from` until its next use, and at least past `until`.
  void spill(Interval& interval, int from, int until) {
    Interval* rest = from > interval.from ? split(interval, from) : &interval;
    rest->location = {};
    int use = interval.lifetime->nextUse(rest->from);
    if (use >= rest->to) return;
    int reload = outsideLoops(until + 1, gapOf(use));
    enqueue(reload > rest->from ? split(*rest, reload) : rest);
  }

  Lifetimes& lifetimes_;
  /// By gap.
  Vector<int> nextCall_;
  Vector<int> nextJavaCall_;
  /// By header: where the loop's warm blocks end.
  Vector<int> loopEnd_;

  int position_ = 0;
  Vector<Interval*> queue_;
  std::array<Interval*, Location::kRegisterCount> active_{};
  /// In a hole of their lifetime.
  Vector<Interval*> inactive_;
  int nextResumption_ = kNever;
};

}  // namespace

void assignRegisters(Graph& graph, Lifetimes& lifetimes) { LinearScan(graph, lifetimes).run(); }

}  // namespace siphon::jit
