#pragma once

#include <optional>

#include "vm/jit/ir/graph.h"

// What the merging of byte loads and of byte stores share.
namespace siphon::jit {

/// The accesses to two, four or eight neighbouring elements of a byte array that hold one number.
struct ByteRun {
  /// From those of its bytes, the lowest first.
  static std::optional<ByteRun> of(std::span<Node* const> accesses);

  /// A store of `value` or, if that is null, a load. Neither swaps the bytes.
  Node* newAccess(Graph& graph, Node* value) const;

  /// The access with the lowest index.
  const Node* start;
  size_t size;
  bool isBigEndian;
};

inline bool isByteAccess(const Node* node, Op op) { return node->op == op && node->access == BasicType::kByte; }
inline size_t sizeOf(Type type) { return isWide(type) ? sizeof(int64_t) : sizeof(int32_t); }
inline uint8_t byteOf(const Node* constant, size_t index) { return constant->immediate >> 8 * index; }

/// For a shift by a constant number of whole bytes.
inline std::optional<size_t> bytesShiftedBy(const Node* shift) {
  if (!shift->input(1)->isConstant()) return std::nullopt;
  const size_t bits = shift->input(1)->immediate & (8 * sizeOf(shift->type) - 1);
  return bits % 8 == 0 ? std::optional(bits / 8) : std::nullopt;
}

/// Puts nodes one after another in the middle of a block.
class NodeInserter {
 public:
  NodeInserter(Graph& graph, Block& block, size_t position) : graph_(graph), block_(block), position_(position) {}

  Node* place(Node* node) {
    node->block = &block_;
    block_.nodes.insert(block_.nodes.begin() + static_cast<ptrdiff_t>(position_++), node);
    return node;
  }
  Node* add(Op op, Type type, std::initializer_list<Node*> inputs) { return place(graph_.newNode(op, type, inputs)); }

 private:
  Graph& graph_;
  Block& block_;
  size_t position_;
};

}  // namespace siphon::jit
