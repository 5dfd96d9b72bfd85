#pragma once

#include <vector>

#include "tools/jheap/heap.h"
#include "tools/jheap/report.h"

namespace siphon::tools {

/// Counts some of a heap's objects.
class Histogram {
 public:
  explicit Histogram(const Heap& heap) : heap_(heap), counts_(heap.shapes.size()) {}

  void add(Node node) { counts_[heap_.shapeIndexes[node]]++; }

  /// The sum of `weightOf(shape)` over the objects.
  template <typename WeightOf>
  int64_t weigh(WeightOf weightOf) const {
    int64_t sum = 0;
    for (size_t i = 0; i < counts_.size(); i++) sum += int64_t{counts_[i]} * weightOf(heap_.shapes[i]);
    return sum;
  }
  int64_t count() const {
    return weigh([](const Shape&) { return 1; });
  }
  int64_t bytes() const { return weigh(std::mem_fn(&Shape::bytes)); }

  /// By class.
  std::vector<Share> largest(size_t limit) const {
    std::vector<Share> shares(heap_.typeNames.size());
    for (size_t i = 0; i < counts_.size(); i++) {
      if (counts_[i] == 0) continue;
      const uint32_t type = Heap::typeOf(heap_.shapes[i]);
      shares[type].name = heap_.typeNames[type];
      shares[type].count += counts_[i];
      shares[type].bytes += counts_[i] * heap_.shapes[i].bytes;
    }
    std::erase_if(shares, [](const Share& share) { return share.count == 0; });
    keepLargest(shares, limit);
    return shares;
  }

 private:
  const Heap& heap_;
  std::vector<uint32_t> counts_;  ///< By shape.
};

}  // namespace siphon::tools
