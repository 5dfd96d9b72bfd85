#include <algorithm>

#include "vm/jit/builder/bytecode_graph.h"

// Finds the loops of a BytecodeGraph, and copies blocks until each loop is entered only through its header.
//
// An edge back to a handler makes no loop: the builder leaves that exception to the interpreter.
namespace siphon::jit {
namespace {

/// Copying can double the graph at each level of nesting.
constexpr size_t kMaxBlocks = 20'000;
constexpr int kMaxLoopsToSplit = 32;

BytecodeBlock* duplicate(const BytecodeBlock& block) {
  auto* copy =
      make<BytecodeBlock>(block.start, block.end, block.lastBci, block.successors, block.handlers, block.context);
  copy->tripCount = block.tripCount;
  return copy;
}

/// Gives a `BytecodeBlock*&` for each edge out.
template <typename Action>
void forEachEdge(BytecodeBlock& block, Action action) {
  std::for_each(block.successors.begin(), block.successors.end(), action);
  std::for_each(block.handlers.begin(), block.handlers.end(), action);
}

}  // namespace

void BytecodeGraph::order(BytecodeBlock* entry) {
  for (BytecodeBlock* block : blocks_) {
    block->order = -1;
    block->isLoopHeader = false;
  }
  blocks_.clear();
  Vector<std::pair<BytecodeBlock*, size_t>> path{{entry, 0}};
  entry->order = 0;
  while (!path.empty()) {
    auto [block, edge] = path.back();
    size_t normal = block->successors.size();
    if (edge == normal + block->handlers.size()) {
      blocks_.push_back(block);
      path.pop_back();
      continue;
    }
    path.back().second++;
    BytecodeBlock* next = edge < normal ? block->successors[edge] : block->handlers[edge - normal];
    if (next->order < 0) {
      next->order = 0;
      path.emplace_back(next, 0);
    }
  }
  std::reverse(blocks_.begin(), blocks_.end());
  for (size_t i = 0; i < blocks_.size(); i++) blocks_[i]->order = static_cast<int>(i);
}

void BytecodeGraph::findLoops() {
  for (int splits = 0; !tryFindLoops(); splits++) {
    if (splits == kMaxLoopsToSplit || blocks_.size() > kMaxBlocks) {
      obstacle_ = "too many loops with several entries";
      return;
    }
  }
}

bool BytecodeGraph::tryFindLoops() {
  Predecessors predecessors(blocks_.size());
  for (BytecodeBlock* block : blocks_) {
    for (BytecodeBlock* successor : block->successors) {
      predecessors[successor->order].push_back(block);
      successor->isLoopHeader |= successor->order <= block->order;
    }
    for (BytecodeBlock* handler : block->handlers) {
      if (handler->order > block->order) predecessors[handler->order].push_back(block);
    }
  }
  for (BytecodeBlock* header : blocks_) {
    if (header->isLoopHeader && !findBody(*header, predecessors)) {
      copySideEntries(*header);
      return false;
    }
  }
  return true;
}

bool BytecodeGraph::findBody(BytecodeBlock& header, const Predecessors& predecessors) const {
  BitSet afterHeader(blocks_.size());
  afterHeader.add(header.order);
  for (BytecodeBlock* block : std::span(blocks_).subspan(header.order)) {
    if (!afterHeader.has(block->order)) continue;
    forEachEdge(*block, [&](const BytecodeBlock* next) {
      if (next->order > block->order) afterHeader.add(next->order);
    });
  }

  bool hasOneEntry = true;
  header.loopBlocks = BitSet(blocks_.size());
  header.assignedInLoop = BitSet(maxLocals_);
  for (Vector<BytecodeBlock*> work{&header}; !work.empty();) {
    BytecodeBlock* block = work.back();
    work.pop_back();
    hasOneEntry &= afterHeader.has(block->order);
    if (!afterHeader.has(block->order) || header.loopBlocks.has(block->order)) continue;
    header.loopBlocks.add(block->order);
    for (Instruction instruction : instructionsOf(*block)) {
      if (instruction.has(classfile::kStoresLocal) || instruction.opcode() == Opcode::kIinc) {
        header.assignedInLoop.add(instruction.localIndex());
      }
    }
    for (BytecodeBlock* predecessor : predecessors[block->order]) {
      if (block != &header || predecessor->order >= header.order) work.push_back(predecessor);
    }
  }
  return hasOneEntry;
}

/// A way into the middle of the loop then runs the rest of that iteration in copies.
void BytecodeGraph::copySideEntries(const BytecodeBlock& header) {
  Vector<BytecodeBlock*> copies(blocks_.size());
  Vector<BytecodeBlock*> outside;
  std::copy_if(blocks_.begin(), blocks_.end(), std::back_inserter(outside),
               [&](const BytecodeBlock* block) { return !header.loopBlocks.has(block->order); });
  while (!outside.empty()) {
    BytecodeBlock* block = outside.back();
    outside.pop_back();
    forEachEdge(*block, [&](BytecodeBlock*& target) {
      if (target == &header || !header.loopBlocks.has(target->order)) return;
      BytecodeBlock*& copy = copies[target->order];
      if (copy == nullptr) copy = outside.emplace_back(duplicate(*target));
      target = copy;
    });
  }
  order(blocks_[0]);
}

void BytecodeGraph::enterAt(int osrBci) {
  auto start = std::find_if(blocks_.begin(), blocks_.end(),
                            [=](BytecodeBlock* block) { return block->start == osrBci && block->context == 0; });
  if (start == blocks_.end()) {
    obstacle_ = "no block at the loop";
    return;
  }
  Vector<BytecodeBlock*> around;  // Outermost first.
  for (BytecodeBlock* header : blocks_) {
    if (header->isLoopHeader && header != *start && header->loopBlocks.has((*start)->order)) around.push_back(header);
  }

  // A copy is a block at a level: the number of those loops whose current iteration it belongs to.
  Vector<BytecodeBlock*> copies(blocks_.size() * (around.size() + 1));
  Vector<std::pair<BytecodeBlock*, size_t>> work;
  auto copyOf = [&](const BytecodeBlock* block, size_t level) {
    size_t inside = 0;
    while (inside < level && around[inside] != block && around[inside]->loopBlocks.has(block->order)) inside++;
    BytecodeBlock*& copy = copies[inside * blocks_.size() + block->order];
    if (copy == nullptr) {
      copy = duplicate(*block);
      work.emplace_back(copy, inside);
    }
    return copy;
  };
  BytecodeBlock* entry = copyOf(*start, around.size());
  while (!work.empty()) {
    auto [copy, level] = work.back();
    work.pop_back();
    forEachEdge(*copy, [&, inside = level](BytecodeBlock*& target) { target = copyOf(target, inside); });
  }
  order(entry);
  findLoops();
}

}  // namespace siphon::jit
