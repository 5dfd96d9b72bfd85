#pragma once

#include <map>
#include <vector>

#include "tools/jheap/paths.h"
#include "tools/jheap/retention.h"

namespace siphon::tools {

/// Sorts the objects to which no strong path leads by what keeps them in the heap: soft references, finalizers that
/// have not run, or nothing that the dump shows.
class Unreachable {
 public:
  /// Like objects that are kept in the same way, and all that is first reached from them.
  struct Part {
    Node top;        ///< One of those objects.
    Node reference;  ///< What keeps it, or kNoNode.
    int64_t tops = 0;
  };

  Unreachable(const Heap& heap, const Retention& retention, Paths& paths);

  const std::vector<Part>& parts() const { return parts_; }
  /// Indexes parts(). For an object that is not reachable.
  uint32_t partOf(Node node) const { return partNumbers_[node] - 1; }

 private:
  bool isLeft(Node node) const { return node != kNoNode && retention_.bytes(node) == 0 && partNumbers_[node] == 0; }
  template <typename Visit>
  void forEachKept(Node node, Visit visit) const;
  void add(Node top, Node reference, uint64_t referenceLikeness);

  const Heap& heap_;
  const Retention& retention_;
  Column<uint32_t> partNumbers_;  ///< From 1.
  std::map<std::pair<uint64_t, uint32_t>, uint32_t> known_;
  std::vector<Part> parts_;
  std::vector<Node> pending_;
};

}  // namespace siphon::tools
