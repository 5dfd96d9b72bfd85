#include "vm/jit/builder/bytecode_graph.h"

#include <algorithm>

namespace siphon::jit {
namespace {

using classfile::kBranch;
using classfile::kLoadsLocal;
using classfile::kNoFallThrough;
using classfile::kStoresLocal;
using classfile::kSwitch;

/// Of the table of live locals: bytes of code times locals.
constexpr size_t kMaxLivenessBits = 1 << 25;

void addOnce(Vector<BytecodeBlock*>& list, BytecodeBlock* block) {
  if (std::find(list.begin(), list.end(), block) == list.end()) list.push_back(block);
}

bool readsLocal(const Instruction& instruction) {
  return instruction.has(kLoadsLocal) || instruction.opcode() == Opcode::kIinc;
}

}  // namespace

uint32_t switchCaseCount(MethodProfile& profile, const Instruction& instruction, int index) {
  int defaultOffset = alignDown(instruction.bci() + 4, 4);
  int stride = instruction.opcode() == Opcode::kTableswitch ? 4 : 8;
  return profile.site<uint32_t>(index < 0 ? defaultOffset : defaultOffset + 12 + index * stride);
}

BytecodeBlock* BytecodeBlock::next(int bci) const {
  for (const auto* list : {&successors, &handlers}) {
    for (BytecodeBlock* block : *list) {
      if (block->start == bci) return block;
    }
  }
  return nullptr;
}

BytecodeGraph::BytecodeGraph(Method& method, int osrBci) : method_(method), maxLocals_(method.maxLocals) {
  if (method.codeLength * maxLocals_ > kMaxLivenessBits) obstacle_ = "too many locals";
  if (obstacle_ == nullptr) findBlocks();
  if (obstacle_ == nullptr) findLoops();
  if (obstacle_ != nullptr) return;
  findLiveLocals();
  estimateTripCounts();
  if (osrBci >= 0) enterAt(osrBci);
}

void BytecodeGraph::findBlocks() {
  Vector<BytecodeBlock*> blockAt(method_.codeLength + 1);
  auto startBlock = [&](int bci) {
    if (blockAt[bci] == nullptr) blockAt[bci] = make<BytecodeBlock>(bci);
  };
  startBlock(0);
  for (Instruction instruction : classfile::Instructions(method_.code())) {
    if (instruction.opcode() == Opcode::kJsr || instruction.opcode() == Opcode::kJsrW) obstacle_ = "subroutine";
    instruction.forEachBranchTarget(startBlock);
    if (instruction.has(kBranch | kNoFallThrough)) startBlock(instruction.nextBci());
  }
  for (int i = 0; i < method_.handlerCount; i++) {
    ExceptionHandler handler = method_.handler(i);
    for (int bci : {handler.startBci, handler.endBci, handler.handlerBci}) startBlock(bci);
  }

  BytecodeBlock* block = nullptr;
  for (Instruction instruction : classfile::Instructions(method_.code())) {
    if (blockAt[instruction.bci()] != nullptr) block = blockAt[instruction.bci()];
    block->lastBci = instruction.bci();
    block->end = instruction.nextBci();
    if (blockAt[block->end] == nullptr) continue;
    instruction.forEachSuccessor([&](int bci) { addOnce(block->successors, blockAt[bci]); });
    for (int i = 0; i < method_.handlerCount; i++) {
      ExceptionHandler handler = method_.handler(i);
      if (block->start >= handler.startBci && block->start < handler.endBci) {
        addOnce(block->handlers, blockAt[handler.handlerBci]);
      }
    }
  }
  order(blockAt[0]);
}

void BytecodeGraph::order(BytecodeBlock* entry) {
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

/// An edge back to a handler makes no loop: the builder leaves that exception to the interpreter.
void BytecodeGraph::findLoops() {
  Vector<Vector<BytecodeBlock*>> predecessors(blocks_.size());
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
    if (!header->isLoopHeader) continue;
    header->loopBlocks = BitSet(blocks_.size());
    header->assignedInLoop = BitSet(maxLocals_);
    Vector<BytecodeBlock*> work{header};
    while (!work.empty()) {
      BytecodeBlock* block = work.back();
      work.pop_back();
      if (block->order < header->order) obstacle_ = "loop with several entries";
      if (block->order < header->order || header->loopBlocks.has(block->order)) continue;
      header->loopBlocks.add(block->order);
      for (Instruction instruction : instructionsOf(*block)) {
        if (instruction.has(kStoresLocal) || instruction.opcode() == Opcode::kIinc) {
          header->assignedInLoop.add(instruction.localIndex());
        }
      }
      for (BytecodeBlock* predecessor : predecessors[block->order]) {
        if (block != header || predecessor->order >= header->order) work.push_back(predecessor);
      }
    }
  }
}

void BytecodeGraph::findLiveLocals() {
  live_ = BitSet(method_.codeLength * maxLocals_);
  Vector<BitSet> liveIn(blocks_.size(), BitSet(maxLocals_));
  BitSet live(maxLocals_);
  BitSet liveInHandlers(maxLocals_);
  Vector<int> bcis;
  // Gives the locals that are live before each instruction of the block, last first.
  auto scan = [&](const BytecodeBlock& block, auto action) {
    liveInHandlers.removeAll(liveInHandlers);
    for (const BytecodeBlock* handler : block.handlers) liveInHandlers.addAll(liveIn[handler->order]);
    live = liveInHandlers;
    for (const BytecodeBlock* successor : block.successors) live.addAll(liveIn[successor->order]);
    bcis.clear();
    for (Instruction instruction : instructionsOf(block)) bcis.push_back(instruction.bci());
    for (auto bci = bcis.rbegin(); bci != bcis.rend(); ++bci) {
      Instruction instruction(method_.code(), *bci);
      if (readsLocal(instruction)) {
        live.add(instruction.localIndex());
      } else if (instruction.has(kStoresLocal) && !liveInHandlers.has(instruction.localIndex())) {
        live.remove(instruction.localIndex());
      }
      action(*bci);
    }
  };
  bool hasCycles = method_.handlerCount > 0 || std::any_of(blocks_.begin(), blocks_.end(),
                                                           [](BytecodeBlock* block) { return block->isLoopHeader; });
  // The sets only grow, so what each round records stays true.
  for (bool changed = true; changed; changed &= hasCycles) {
    changed = false;
    for (auto block = blocks_.rbegin(); block != blocks_.rend(); ++block) {
      scan(**block, [&](int bci) { live.forEach([&](size_t local) { live_.add(bci * maxLocals_ + local); }); });
      changed |= liveIn[(*block)->order].addAll(live);
    }
  }
}

/// The interpreter counts the edges out of branches and switches; a block with one successor passes its count on.
void BytecodeGraph::estimateTripCounts() {
  constexpr float kUnprofiledTripCount = 8;
  MethodProfile& profile = *method_.profile;
  Vector<float> forward(blocks_.size());
  Vector<float> backward(blocks_.size());
  forward[0] = static_cast<float>(profile.calls);
  for (BytecodeBlock* block : blocks_) {
    auto flow = [&](int bci, float count) {
      int target = block->next(bci)->order;
      (target > block->order ? forward : backward)[target] += count;
    };
    Instruction last(method_.code(), block->lastBci);
    if (last.has(kSwitch)) {
      flow(last.switchDefault(), switchCaseCount(profile, last, -1));
      for (int i = 0; i < last.switchCount(); i++) flow(last.switchTarget(i), switchCaseCount(profile, last, i));
    } else if (last.has(kBranch) && !last.has(kNoFallThrough)) {
      flow(last.branchTarget(), profile.site<BranchSite>(last.bci()).taken);
      flow(last.nextBci(), profile.site<BranchSite>(last.bci()).notTaken);
    } else if (!block->successors.empty()) {
      flow(block->successors[0]->start, forward[block->order]);
    }
  }
  for (BytecodeBlock* block : blocks_) {
    float entries = forward[block->order];
    float repeats = backward[block->order];
    if (block->isLoopHeader)
      block->tripCount = entries + repeats == 0 ? kUnprofiledTripCount : 1 + repeats / std::max(entries, 1.F);
  }
}

void BytecodeGraph::enterAt(int osrBci) {
  auto start =
      std::find_if(blocks_.begin(), blocks_.end(), [=](BytecodeBlock* block) { return block->start == osrBci; });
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
      copy = make<BytecodeBlock>(block->start, block->end, block->lastBci, block->successors, block->handlers);
      copy->tripCount = block->tripCount;
      work.emplace_back(copy, inside);
    }
    return copy;
  };
  BytecodeBlock* entry = copyOf(*start, around.size());
  while (!work.empty()) {
    auto [copy, level] = work.back();
    work.pop_back();
    for (auto* edges : {&copy->successors, &copy->handlers}) {
      for (BytecodeBlock*& target : *edges) target = copyOf(target, level);
    }
  }
  order(entry);
  findLoops();
}

BasicType BytecodeGraph::typeAtEntry(int local) const {
  BitSet seen(blocks_.size());
  Vector<BytecodeBlock*> work{blocks_[0]};
  while (!work.empty()) {
    BytecodeBlock* block = work.back();
    work.pop_back();
    if (seen.has(block->order) || !isLive(block->start, local)) continue;
    seen.add(block->order);
    work.insert(work.end(), block->handlers.begin(), block->handlers.end());
    bool overwritten = false;
    for (Instruction instruction : instructionsOf(*block)) {
      if (overwritten || !(readsLocal(instruction) || instruction.has(kStoresLocal))) continue;
      if (instruction.localIndex() != local) continue;
      if (instruction.opcode() == Opcode::kIinc) return BasicType::kInt;
      if (instruction.has(kLoadsLocal)) return instruction.localType();
      overwritten = true;
    }
    if (!overwritten) work.insert(work.end(), block->successors.begin(), block->successors.end());
  }
  return BasicType::kVoid;
}

}  // namespace siphon::jit
