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

bool readsLocal(const Instruction& instruction) {
  return instruction.has(kLoadsLocal) || instruction.opcode() == Opcode::kIinc || instruction.opcode() == Opcode::kRet;
}

BytecodeBlock* findAt(const Vector<BytecodeBlock*>& blocks, int bci) {
  auto found = std::ranges::find(blocks, bci, &BytecodeBlock::start);
  return found != blocks.end() ? *found : nullptr;
}

}  // namespace

BytecodeBlock* BytecodeBlock::next(int bci) const { return findAt(successors, bci); }

BytecodeBlock* BytecodeBlock::handlerAt(int bci) const { return findAt(handlers, bci); }

BytecodeGraph::BytecodeGraph(Method& method, int osrBci) : method_(method), maxLocals_(method.maxLocals) {
  findBlocks();
  if (contextCount_ * method.codeLength * maxLocals_ > kMaxLivenessBits) obstacle_ = "too many locals";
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
  bool hasSubroutines = false;
  for (Instruction instruction : classfile::Instructions(method_.code())) {
    hasSubroutines |= instruction.callsSubroutine();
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
  BytecodeBlock* entry = hasSubroutines ? copySubroutines(blockAt) : blockAt[0];
  if (entry != nullptr) return order(entry);
  obstacle_ = "too many calls of subroutines";
}

void BytecodeGraph::findLiveLocals() {
  live_ = BitSet(contextCount_ * method_.codeLength * maxLocals_);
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
      scan(**block,
           [&](int bci) { live.forEach([&](size_t local) { live_.add(firstLiveBit(**block, bci) + local); }); });
      changed |= liveIn[(*block)->order].addAll(live);
    }
  }
}

/// The interpreter counts the edges out of branches and switches; a block with one successor passes its count on.
void BytecodeGraph::estimateTripCounts() {
  constexpr float kUnprofiledTripCount = 32;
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
    } else if (last.has(kBranch) && !last.has(kNoFallThrough) && !last.callsSubroutine()) {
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

BasicType BytecodeGraph::typeAtEntry(int local) const {
  BitSet seen(blocks_.size());
  Vector<BytecodeBlock*> work{blocks_[0]};
  while (!work.empty()) {
    BytecodeBlock* block = work.back();
    work.pop_back();
    if (seen.has(block->order) || !isLive(*block, block->start, local)) continue;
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
