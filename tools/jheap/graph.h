// A heap as numbers alone. A dump has tens of millions of objects, so each array here costs a tenth of its size.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <new>
#include <span>
#include <vector>

namespace siphon::tools {

/// Memory that goes back to the kernel when it is freed, in huge pages, which spare most faults and TLB misses.
template <typename T>
struct PageAllocator {
  using value_type = T;

  PageAllocator() = default;
  template <typename Other>
  PageAllocator(const PageAllocator<Other>&) {}
  bool operator==(const PageAllocator&) const = default;

  static T* allocate(size_t count) {
    constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    void* start = mmap(nullptr, count * sizeof(T), PROT_READ | PROT_WRITE, kFlags, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    madvise(start, count * sizeof(T), MADV_HUGEPAGE);
    return static_cast<T*>(start);
  }
  static void deallocate(T* start, size_t count) { munmap(start, count * sizeof(T)); }
  /// New pages are zero already, and cost nothing until they are used. So resize() is for new columns only.
  static void construct(T*) {}
};

/// A value for each object or reference.
template <typename T>
using Column = std::vector<T, PageAllocator<T>>;

/// How many steps ahead a loop asks for what it will need. A large heap's columns do not fit the processor's cache,
/// and time stays in proportion to their size only if many misses are under way at once.
inline constexpr size_t kLookahead = 16;

/// Any index will do. g++ would drop a call to it, as having no effect.
template <typename T>
[[gnu::always_inline]] inline void prefetch(const Column<T>& column, size_t index) {
  __builtin_prefetch(column.data() + std::min(index, column.size()));
}

/// Objects are numbered in the order of the dump.
using Node = uint32_t;
inline constexpr Node kNoNode = UINT32_MAX;
/// Added to the target of a reference that does not keep it alive.
inline constexpr Node kWeak = 1U << 31;

/// Neither null nor weak.
constexpr bool isStrong(Node edge) { return edge < kWeak; }

/// The last node is no object: it refers to the GC roots.
struct Graph {
  Node size() const { return starts.size() - 1; }
  Node root() const { return size() - 1; }
  std::span<const Node> edgesOf(Node node) const {
    return {edges.data() + starts[node], edges.data() + starts[node + 1]};
  }
  std::span<const Node> firstEdgesOf(Node node) const {
    return edgesOf(node).first(std::min(edgesOf(node).size(), kLookahead));
  }
  [[gnu::always_inline]] void prefetchEdgesOf(Node edge) const { prefetch(edges, starts[std::min(edge, root())]); }
  /// The edges added since the last call are those of the next node.
  void endNode() { starts.push_back(edges.size()); }

  Column<uint32_t> starts{0};
  Column<Node> edges;
};

/// For each node, the nearest one that lies on every strong path from the root to it: its immediate dominator.
/// kNoNode for the root. What the root does not reach has kNoNode, or another such node.
Column<Node> findDominators(const Graph& graph);

}  // namespace siphon::tools
