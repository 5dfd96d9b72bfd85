#pragma once

#include "formats/classfile/bytecode.h"
#include "vm/jit/ir/node.h"

namespace siphon::jit {

using classfile::Instruction;
using classfile::Opcode;

struct BytecodeBlock {
  int start = 0;
  int end = 0;
  int lastBci = 0;
  Vector<BytecodeBlock*> successors = {};
  Vector<BytecodeBlock*> handlers = {};

  /// Tells the copies of a subroutine apart, one for each chain of `jsr`s that leads to it. 0 outside any.
  int context = 0;
  /// Its place in BytecodeGraph::blocks, or -1 if it cannot be reached.
  int order = -1;
  bool isLoopHeader = false;
  /// For a loop header: the blocks of its loop by their order, the locals that they store, and its mean runs per entry.
  BitSet loopBlocks = {};
  BitSet assignedInLoop = {};
  float tripCount = 1;

  // The successor, and the handler, that starts there; or null.
  BytecodeBlock* next(int bci) const;
  BytecodeBlock* handlerAt(int bci) const;
};

/// The control flow of one method's bytecodes, and which locals are live where.
class BytecodeGraph {
 public:
  /// With an `osrBci`, the graph starts at that loop header. What remains of the current iteration of each loop around
  /// it is then a copy, so that every loop is still entered only through its header.
  BytecodeGraph(Method& method, int osrBci);

  /// Why the method cannot be compiled, or null.
  const char* obstacle() const { return obstacle_; }
  /// In reverse post-order, the entry first.
  const Vector<BytecodeBlock*>& blocks() const { return blocks_; }
  /// Before the instruction at `bci`, which is in the block.
  bool isLive(const BytecodeBlock& block, int bci, int local) const {
    return live_.has(firstLiveBit(block, bci) + local);
  }
  /// Of a local that is live at the start of the entry block.
  BasicType typeAtEntry(int local) const;

 private:
  using Predecessors = Vector<Vector<BytecodeBlock*>>;

  void findBlocks();
  void findLiveLocals();
  void estimateTripCounts();

  size_t firstLiveBit(const BytecodeBlock& block, int bci) const {
    return (static_cast<size_t>(block.context) * method_.codeLength + bci) * maxLocals_;
  }

  // bytecode_subroutines.cpp
  /// Returns the entry of a new graph, or null if that would be too large.
  BytecodeBlock* copySubroutines(const Vector<BytecodeBlock*>& blockAt);

  // bytecode_loops.cpp
  void order(BytecodeBlock* entry);
  void findLoops();
  /// False if it has had to change the graph.
  bool tryFindLoops();
  /// Returns whether the header is the only way in.
  bool findBody(BytecodeBlock& header, const Predecessors& predecessors) const;
  void copySideEntries(const BytecodeBlock& header);
  void enterAt(int osrBci);
  classfile::Instructions instructionsOf(const BytecodeBlock& block) const {
    return classfile::Instructions(method_.code().first(block.end), block.start);
  }

  Method& method_;
  size_t maxLocals_;
  size_t contextCount_ = 1;
  const char* obstacle_ = nullptr;
  Vector<BytecodeBlock*> blocks_;
  BitSet live_;
};

}  // namespace siphon::jit
