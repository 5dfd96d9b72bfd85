#include "tools/jheap/unreachable.h"

#include <utility>

namespace siphon::tools {

template <typename Visit>
void Unreachable::forEachKept(Node node, Visit visit) const {
  const bool keepsReferent = heap_.shapeOf(node).keeping != Shape::Keeping::kNone;
  for (const Node edge : heap_.graph.edgesOf(node)) {
    if (edge != kNoNode && (isStrong(edge) || keepsReferent) && isLeft(edge & ~kWeak)) visit(edge & ~kWeak);
  }
}

Unreachable::Unreachable(const Heap& heap, const Retention& retention, Paths& paths)
    : heap_(heap), retention_(retention), partNumbers_(heap.objectCount()) {
  // A softly held object may have a finalizer too, which is then not what keeps it.
  for (const Shape::Keeping keeping : {Shape::Keeping::kSoft, Shape::Keeping::kFinal}) {
    for (Node node = 0; node < heap.objectCount(); node++) {
      if (heap.shapeOf(node).keeping != keeping || retention.bytes(node) == 0) continue;
      forEachKept(node, [&](Node referent) { add(referent, node, paths.likenessOf(node)); });
    }
  }
  Column<Node> holders(heap.objectCount());  // One of each object's, plus 1.
  for (Node node = 0; node < heap.objectCount(); node++) {
    if (isLeft(node)) forEachKept(node, [&](Node target) { holders[target] = node + 1; });
  }
  for (Node node = 0; node < heap.objectCount(); node++) {
    if (isLeft(node) && holders[node] == 0) add(node, kNoNode, 0);
  }
  // The rest lies on cycles or hangs on them, so going from holder to holder comes round to an object on one.
  for (Node node = 0; node < heap.objectCount(); node++) {
    if (!isLeft(node)) continue;
    Node top = node;
    while (holders[top] != 0) top = std::exchange(holders[top], 0) - 1;
    add(top, kNoNode, 0);
  }
}

void Unreachable::add(Node top, Node reference, uint64_t referenceLikeness) {
  const auto [entry, isNew] = known_.try_emplace({referenceLikeness, heap_.typeOf(top)}, parts_.size());
  if (isNew) parts_.push_back({top, reference});
  parts_[entry->second].tops++;
  auto take = [&, number = entry->second + 1](Node node) {
    partNumbers_[node] = number;
    pending_.push_back(node);
  };
  for (take(top); !pending_.empty();) {
    const Node node = pending_.back();
    pending_.pop_back();
    forEachKept(node, take);
  }
}

}  // namespace siphon::tools
