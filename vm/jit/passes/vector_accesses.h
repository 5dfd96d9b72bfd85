#pragma once

#include "vm/jit/passes/counted_loop.h"

namespace siphon::jit {

/// The loads and stores of a loop that is to use vectors: where they are, and whether they get in each other's way.
///
/// The vector loop has an index that starts where the counter does, and goes up by one for each iteration. An access is
/// at one of a few addresses, plus its size times that index, plus a displacement.
class VectorAccesses {
 public:
  VectorAccesses(Graph& graph, const Loop& loop, const CountedLoop& counted)
      : graph_(graph), loop_(loop), counted_(counted), ahead_(graph, loop) {}

  /// Of an element, or of the memory of a buffer.
  static bool isAccess(const Node* node) { return node->isElementAccess() || node->accessesRawBytes(); }

  /// They come last first. False unless it advances by one element in each iteration.
  bool add(Node* node);
  bool isEmpty() const { return accesses_.empty(); }
  bool anyIsRaw() const;
  size_t addressCount() const { return addresses_.size(); }
  int addressOf(const Node* node) const { return find(node).address; }
  int64_t displacementOf(const Node* node) const { return find(node).displacement(); }

  /// Writes the addresses ahead of the loop. Leaves no iterations in `count` if doing `lanes` at once would go wrong.
  Vector<Node*> writeAddresses(Node*& count, int lanes);

 private:
  /// `array[counter + offset + constant]`, or one of Unsafe, which has neither of those.
  struct Access {
    Node* node;
    Node* offset = nullptr;
    int64_t constant = 0;
    int address = 0;

    Node* array() const { return node->input(0); }
    bool isRaw() const { return !node->isElementAccess(); }
    int64_t size() const { return classfile::sizeInBytes(node->access); }
    int64_t displacement() const;
    bool sharesAddressWith(const Access& other) const;
    bool conflictsWith(const Access& other) const;
  };

  const Access& find(const Node* node) const;
  bool splitIndex(Node* index, Access& access) const;
  Node* noneIf(const Condition& condition, Node* count);
  Node* inFirstIteration(Node* value, Node*& count);
  Node* writeAddress(const Access& access, Node*& count);

  Graph& graph_;
  const Loop& loop_;
  const CountedLoop& counted_;
  Preheader ahead_;
  /// In the order of the body.
  Vector<Access> accesses_;
  /// One access for each.
  Vector<Access> addresses_;
};

}  // namespace siphon::jit
