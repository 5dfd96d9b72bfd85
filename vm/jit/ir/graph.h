#pragma once

#include <initializer_list>
#include <string>

#include "vm/jit/ir/node.h"

// The IR is SSA over basic blocks.
//
// Invariants: all loops are reducible, and a loop header's first predecessor is its only way in. No edge leads from a
// block with several successors to one with several predecessors, so there is a place for moves on every edge.
namespace siphon::jit {

class Queries;
struct Loop;

struct Block {
  uint32_t id = 0;
  Vector<Node*> phis = {};
  /// The last one ends the block.
  Vector<Node*> nodes = {};
  Vector<Block*> predecessors = {};
  Vector<Block*> successors = {};
  /// Expected runs for each run of the method.
  float frequency = 0;
  bool isLoopHeader = false;
  /// The innermost loop that it is in, as of Graph::analyze().
  Loop* loop = nullptr;

  Block* dominator = nullptr;
  /// A farther dominator, chosen so that any ancestor is reached in a logarithmic number of steps.
  Block* dominatorSkip = nullptr;
  uint32_t dominatorDepth = 0;

  Node* terminator() const { return nodes.back(); }
  size_t indexOfPredecessor(const Block* predecessor) const;
  /// With its phi inputs.
  void removePredecessor(const Block* predecessor);
  void insertBeforeTerminator(Node* node);

  /// From the predecessors but for back edges, which must have theirs.
  void findDominator();
  bool dominates(const Block* other) const {
    while (other->dominatorDepth > dominatorDepth) {
      other = other->dominatorSkip->dominatorDepth >= dominatorDepth ? other->dominatorSkip : other->dominator;
    }
    return other == this;
  }
};

struct Loop {
  Block* header = nullptr;
  Loop* parent = nullptr;
  /// In reverse post-order, with those of inner loops.
  Vector<Block*> blocks = {};
  int depth = 1;
  bool isInnermost = true;
  /// The aliases that it may write.
  uint64_t writes = 0;

  Block* preheader() const { return header->predecessors[0]; }
  /// Its LoopEntry, until the pass that unrolls. A VectorLoop ahead of that makes its state stale.
  Node* entry() const { return preheader()->nodes.end()[-2]; }
  bool contains(const Block* block) const {
    const Loop* loop = block->loop;
    while (loop != nullptr && loop->depth > depth) loop = loop->parent;
    return loop == this;
  }
  bool defines(const Node* node) const { return node->block != nullptr && contains(node->block); }
  size_t indexOf(const Block* block) const { return std::find(blocks.begin(), blocks.end(), block) - blocks.begin(); }
  /// Without the phis.
  int64_t nodeCount() const;
  template <typename Test>
  bool anyNode(Test test) const {
    return std::ranges::any_of(blocks, [&](const Block* block) { return std::ranges::any_of(block->nodes, test); });
  }
};

class Graph {
 public:
  explicit Graph(Queries& vm) : queries(vm) {}

  Block* newBlock(float frequency);
  /// It is in no block yet.
  Node* newNode(Op op, Type type, std::initializer_list<Node*> inputs = {}) {
    return newNode(op, type, std::span(inputs.begin(), inputs.size()));
  }
  Node* newNode(Op op, Type type, std::span<Node* const> inputs);
  Node* newTest(Op op, const Condition& condition);
  Node* newPhi(Block* block, Type type, std::span<Node* const> inputs);
  static void addEdge(Block* from, Block* to);

  // Equal constants are the same node.
  Node* constant(Type type, int64_t bits, const void* subject = nullptr);
  Node* intConstant(int32_t value) { return constant(Type::kInt, value); }
  Node* longConstant(int64_t value) { return constant(Type::kLong, value); }
  Node* nullConstant() { return constant(Type::kRef, 0); }
  /// Of a method or call target that Queries knows.
  Node* addressConstant(const void* metadata) { return constant(Type::kInt, compactAddress(metadata), metadata); }
  Node* classConstant(Class& type);
  Node* objectConstant(Object* object);
  Node* valueConstant(BasicType type, Value value);

  /// Makes the Branch or Switch that ends a block take that successor, for simplify() to fold.
  void decide(Block* block, size_t successor);
  /// Drops unreachable blocks, puts the rest in reverse post-order, and finds dominators and loops.
  void analyze();
  /// Has every use of a replaced node use its replacement, and takes it out of its block.
  void applyReplacements();
  uint32_t newVisit() { return ++lastVisit_; }

  Block* entry() const { return blocks[0]; }
  /// Upper bounds of the ids.
  uint32_t nodeCount() const { return nodeCount_; }
  uint32_t blockCount() const { return blockCount_; }

  Queries& queries;
  /// As Request::guesses.
  bool guesses = false;
  Vector<Block*> blocks;
  /// Inner ones first.
  Vector<Loop*> loops;

 private:
  void orderBlocks();
  void findLoops();

  Vector<Node*> constants_ = Vector<Node*>(64);
  size_t constantCount_ = 0;
  uint32_t nodeCount_ = 0;
  uint32_t blockCount_ = 0;
  uint32_t lastVisit_ = 0;
};

/// One line a node.
std::string printGraph(Graph& graph);
/// The first broken invariant, or nothing.
std::string verifyGraph(Graph& graph);

}  // namespace siphon::jit
