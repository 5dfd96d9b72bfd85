#pragma once

#include "vm/jit/ir/linear_form.h"
#include "vm/jit/passes/counted_loop.h"

namespace siphon::jit {

/// The loads and stores of a loop that is to use vectors: where they are, and whether they get in each other's way.
///
/// All advance alike from one iteration to the next. In the first, each is at one of a few addresses plus a
/// displacement.
class VectorAccesses {
 public:
  VectorAccesses(Graph& graph, const Loop& loop, const CountedLoop& counted)
      : graph_(graph), loop_(loop), counted_(counted), ahead_(graph, loop) {}

  /// Of an element, or of the memory of a buffer.
  static bool isAccess(const Node* node) { return node->isElementAccess() || node->accessesRawBytes(); }
  /// By how many elements the access moves in each iteration; 0 if by no constant number.
  int64_t advanceOf(const Node* access) const;

  /// They come last first. False unless it advances as those before it do.
  bool add(Node* node);
  /// In elements; 1 if there is no access.
  int64_t advance() const { return accesses_.empty() ? 1 : advanceOf(accesses_[0].node); }
  bool isEmpty() const { return accesses_.empty(); }
  bool anyIsRaw() const;
  size_t addressCount() const { return addresses_.size(); }
  int addressOf(const Node* node) const { return find(node).address; }
  int64_t displacementOf(const Node* node) const { return find(node).displacement; }

  /// Whether doing so many elements at once is certain to go wrong.
  bool alwaysCollide(int64_t window) const;
  /// Writes the addresses ahead of the loop. Leaves no iterations in `count` if doing `window` elements at once would
  /// go wrong.
  Vector<Node*> writeAddresses(Node*& count, int64_t window);

 private:
  struct Access {
    Node* node;
    LinearForm index;
    int address = 0;
    int64_t displacement = 0;

    Node* array() const { return node->input(0); }
    bool isRaw() const { return !node->isElementAccess(); }
    int64_t size() const { return classfile::sizeInBytes(node->access); }
    /// In bytes, if it is a constant.
    std::optional<int64_t> distanceFrom(const Access& other) const;
    bool conflictsWith(const Access& other) const;
  };

  const Access& find(const Node* node) const;
  /// Gives each pair that a group does in the wrong order if the first is a little above the second.
  template <typename Action>
  void forEachConflict(Action action) const;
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
