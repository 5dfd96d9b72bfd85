// Which slots of an interpreter frame hold references. Slots carry no tags, so a forward data-flow pass over the
// verified bytecodes works it out, once for each instruction at which a collection finds a frame.
//
// A slot is a reference only if it is one on every path; the verifier has made sure that no other is used as one.
//
// A subroutine (jsr) may leave alone a local that is a reference for one caller and a number for another. So states
// that hold different return addresses are never merged, and the return addresses in the frame choose among them.
#include "vm/thread/root_maps.h"

#include <algorithm>
#include <bit>
#include <deque>
#include <unordered_map>
#include <vector>

#include "formats/classfile/bytecode.h"
#include "vm/base/assert.h"
#include "vm/object/class.h"
#include "vm/object/return_addresses.h"

namespace siphon {

/// The map of one instruction, in a list that only grows. One bit for each slot follows it.
struct RootMaps {
  Compact<RootMaps> next;
  uint32_t bci;

  uint64_t* words() { return reinterpret_cast<uint64_t*>(this + 1); }
};

namespace {

using classfile::Instruction;
using classfile::Opcode;

/// kOther, kReference, or kReturnAddress plus the bci that it leads to.
using SlotType = uint32_t;
constexpr SlotType kOther = 0;
constexpr SlotType kReference = 1;
constexpr SlotType kReturnAddress = 2;

/// The locals, then the operand stack as deep as it is.
using State = std::vector<SlotType>;

constexpr uint32_t kBitsPerWord = 64;

size_t wordCount(const Method& method) {
  return (method.maxLocals + method.maxStack + kBitsPerWord - 1) / kBitsPerWord;
}

bool haveSameReturnAddresses(const State& first, const State& second) {
  return std::equal(first.begin(), first.end(), second.begin(), second.end(),
                    [](SlotType a, SlotType b) { return a == b || std::max(a, b) < kReturnAddress; });
}

void push(State& state, BasicType type) {
  state.insert(state.end(), classfile::slotCount(type), type == BasicType::kReference ? kReference : kOther);
}

void drop(State& state, size_t slots) { state.resize(state.size() - slots); }

/// Copies the top `count` slots to `depth` slots from the top.
void duplicate(State& state, int count, int depth) {
  State top(state.end() - count, state.end());
  state.insert(state.end() - depth, top.begin(), top.end());
}

BasicType constantType(const classfile::ConstantPoolView& pool, uint16_t index) {
  switch (pool.tag(index)) {
    case classfile::Tag::kInteger:
    case classfile::Tag::kFloat:
      return BasicType::kInt;
    case classfile::Tag::kDynamic:
      return classfile::basicTypeOf(pool.descriptorOf(index));
    default:
      return BasicType::kReference;
  }
}

void applyInvoke(State& state, Instruction instruction, const classfile::ConstantPoolView& pool) {
  classfile::MethodDescriptor descriptor(pool.descriptorOf(instruction.poolIndex()));
  bool hasReceiver = instruction.opcode() != Opcode::kInvokestatic && instruction.opcode() != Opcode::kInvokedynamic;
  drop(state, descriptor.parameterSlots() + (hasReceiver ? 1 : 0));
  push(state, descriptor.returnType());
}

/// Turns the state before an instruction into the state after it.
void apply(State& state, Instruction instruction, const classfile::ConstantPoolView& pool) {
  const classfile::OpcodeInfo& info = instruction.info();
  if (instruction.has(classfile::kLoadsLocal)) return push(state, instruction.localType());
  if (instruction.has(classfile::kInvoke)) return applyInvoke(state, instruction, pool);
  if (instruction.has(classfile::kStoresLocal)) {
    std::copy(state.end() - info.pops, state.end(), state.begin() + instruction.localIndex());
    return drop(state, info.pops);
  }
  auto fieldType = [&] { return classfile::basicTypeOf(pool.descriptorOf(instruction.poolIndex())); };
  switch (instruction.opcode()) {
    case Opcode::kDup:
    case Opcode::kDupX1:
    case Opcode::kDupX2:
    case Opcode::kDup2:
    case Opcode::kDup2X1:
    case Opcode::kDup2X2:
      return duplicate(state, info.pushes - info.pops, info.pops);
    case Opcode::kSwap:
      return std::iter_swap(state.end() - 1, state.end() - 2);
    case Opcode::kLdc:
    case Opcode::kLdcW:
      return push(state, constantType(pool, instruction.poolIndex()));
    case Opcode::kGetstatic:
    case Opcode::kGetfield:
      drop(state, info.pops);
      return push(state, fieldType());
    case Opcode::kPutstatic:
    case Opcode::kPutfield:
      return drop(state, classfile::slotCount(fieldType()) + (instruction.opcode() == Opcode::kPutfield ? 1 : 0));
    case Opcode::kMultianewarray:
      drop(state, instruction.dimensions());
      return state.push_back(kReference);
    case Opcode::kAconstNull:
    case Opcode::kAaload:
    case Opcode::kNew:
    case Opcode::kNewarray:
    case Opcode::kAnewarray:
    case Opcode::kCheckcast:
      drop(state, info.pops);
      return state.push_back(kReference);
    case Opcode::kJsr:
    case Opcode::kJsrW:
      return state.push_back(kReturnAddress + instruction.nextBci());
    default:
      drop(state, info.pops);
      state.insert(state.end(), info.pushes, kOther);
  }
}

class SlotTypeAnalysis {
 public:
  /// Returns the states in which the instruction at `bci` can be reached: one, unless the method has subroutines.
  static std::vector<State> statesAt(const Method& method, int bci) {
    SlotTypeAnalysis analysis(method, bci);
    std::vector<State> states;
    auto [first, last] = analysis.blocksByBci_.equal_range(bci);
    for (; first != last; ++first) states.push_back(std::move(first->second->state));
    return states;
  }

 private:
  struct Block {
    int bci;
    State state;
    bool isQueued;
  };

  SlotTypeAnalysis(const Method& method, int wantedBci)
      : method_(method), returnAddresses_(method), startsBlock_(method.codeLength + 1) {
    startsBlock_[wantedBci] = true;
    for (Instruction instruction : classfile::Instructions(method.code())) {
      instruction.forEachBranchTarget([&](int target) { startsBlock_[target] = true; });
    }
    for (int i = 0; i < method.handlerCount; i++) {
      const ExceptionHandler& handler = handlers_.emplace_back(method.handler(i));
      startsBlock_[handler.startBci] = startsBlock_[handler.handlerBci] = true;
    }

    State entry(method.maxLocals, kOther);
    forEachReferenceArgument(method, [&](uint32_t slot) { entry[slot] = kReference; });
    flowTo(0, entry);
    for (; !queue_.empty(); queue_.pop_front()) {
      Block& block = *queue_.front();
      block.isQueued = false;
      runBlock(block.bci, block.state);
    }
  }

  void runBlock(int bci, State state) {
    bool localsChanged = true;
    for (Instruction instruction : classfile::Instructions(method_.code(), bci)) {
      if (instruction.bci() != bci && startsBlock_[instruction.bci()]) return flowTo(instruction.bci(), state);
      if (localsChanged) flowToHandlers(instruction.bci(), state);
      localsChanged = instruction.has(classfile::kStoresLocal);

      Opcode opcode = instruction.opcode();
      if (opcode == Opcode::kRet) {
        SlotType address = std::exchange(state[instruction.localIndex()], kOther);
        SIPHON_CHECK(address >= kReturnAddress);
        return flowTo(static_cast<int>(address - kReturnAddress), state);
      }
      apply(state, instruction, method_.holder->constants);
      instruction.forEachBranchTarget([&](int target) { flowTo(target, state); });
      if (instruction.has(classfile::kNoFallThrough) || instruction.callsSubroutine()) return;
    }
  }

  void flowToHandlers(int bci, const State& state) {
    for (const ExceptionHandler& handler : handlers_) {
      if (bci < handler.startBci || bci >= handler.endBci) continue;
      State caught(state.begin(), state.begin() + method_.maxLocals);
      caught.push_back(kReference);
      flowTo(handler.handlerBci, caught);
    }
  }

  /// Keeps those that are needed here, or where another that is kept leads.
  void forgetStaleAddresses(int bci, State& state) const {
    if (std::ranges::none_of(state, [](SlotType type) { return type >= kReturnAddress; })) return;
    const State before = state;
    std::vector<int> places{bci};
    for (size_t slot = 0; slot < state.size(); slot++) {
      if (state[slot] < kReturnAddress) continue;
      if (slot < method_.maxLocals) {
        state[slot] = kOther;
      } else {
        places.push_back(static_cast<int>(state[slot] - kReturnAddress));
      }
    }
    while (!places.empty()) {
      const int place = places.back();
      places.pop_back();
      for (int local = 0; local < method_.maxLocals; local++) {
        if (state[local] == before[local] || !returnAddresses_.isNeeded(place, local)) continue;
        state[local] = before[local];
        places.push_back(static_cast<int>(state[local] - kReturnAddress));
      }
    }
  }

  void flowTo(int bci, State state) {
    forgetStaleAddresses(bci, state);
    auto [first, last] = blocksByBci_.equal_range(bci);
    auto found =
        std::find_if(first, last, [&](auto& entry) { return haveSameReturnAddresses(entry.second->state, state); });
    if (found == last) {
      Block* block = &blocks_.emplace_back(Block{bci, std::move(state), true});
      blocksByBci_.emplace(bci, block);
      return queue_.push_back(block);
    }
    Block& block = *found->second;
    for (size_t i = 0; i < state.size(); i++) {
      if (block.state[i] != kReference || state[i] == kReference) continue;
      block.state[i] = kOther;
      if (!std::exchange(block.isQueued, true)) queue_.push_back(&block);
    }
  }

  const Method& method_;
  const ReturnAddresses returnAddresses_;
  std::vector<ExceptionHandler> handlers_;
  std::vector<bool> startsBlock_;
  std::deque<Block> blocks_;
  std::unordered_multimap<int, Block*> blocksByBci_;
  std::deque<Block*> queue_;
};

bool agreesWithFrame(const State& state, InterpreterFrame& frame) {
  for (size_t i = 0; i < std::min<size_t>(state.size(), frame.slotCount()); i++) {
    // A deoptimised frame has zero for an address that is dead.
    uint64_t held = frame.slots()[i].bits;
    if (state[i] >= kReturnAddress && held != 0 && held != state[i] - kReturnAddress) return false;
  }
  return true;
}

/// Sets the bits of the slots that are references in all these states.
void writeMap(const std::vector<State>& states, uint64_t* words) {
  SIPHON_CHECK(!states.empty());
  for (size_t i = 0; i < states.front().size(); i++) {
    auto isReference = [i](const State& state) { return i < state.size() && state[i] == kReference; };
    if (std::all_of(states.begin(), states.end(), isReference))
      words[i / kBitsPerWord] |= uint64_t{1} << i % kBitsPerWord;
  }
}

void forEachSetBit(const uint64_t* words, uint32_t limit, FunctionRef<void(uint32_t)> action) {
  for (uint32_t base = 0; base < limit; base += kBitsPerWord) {
    for (uint64_t left = words[base / kBitsPerWord]; left != 0; left &= left - 1) {
      uint32_t bit = base + std::countr_zero(left);
      if (bit >= limit) return;
      action(bit);
    }
  }
}

RootMaps& cacheMap(Method& method, int bci, const std::vector<State>& states) {
  void* memory = method.holder->unit->allocate(sizeof(RootMaps) + wordCount(method) * sizeof(uint64_t));
  auto* map = new (memory) RootMaps{{}, static_cast<uint32_t>(bci)};
  writeMap(states, map->words());
  std::atomic_ref head(method.profile->rootMaps);
  map->next = head.load();
  while (!head.compare_exchange_weak(map->next, map)) {
  }
  return *map;
}

}  // namespace

void forEachReferenceArgument(const Method& method, FunctionRef<void(uint32_t slot)> action) {
  uint32_t slot = 0;
  if (!method.isStatic()) action(slot++);
  for (auto [type, text] : classfile::MethodDescriptor(method.descriptor())) {
    if (type == BasicType::kReference) action(slot);
    slot += classfile::slotCount(type);
  }
}

void forEachReferenceSlot(InterpreterFrame& frame, FunctionRef<void(uint32_t slot)> action) {
  Method& method = *frame.method;
  if (method.isNative()) return forEachReferenceArgument(method, action);

  int bci = frame.bci();
  for (RootMaps* map = std::atomic_ref(method.profile->rootMaps).load(); map != nullptr; map = map->next) {
    if (static_cast<int>(map->bci) == bci) return forEachSetBit(map->words(), frame.slotCount(), action);
  }
  std::vector<State> states = SlotTypeAnalysis::statesAt(method, bci);
  if (states.size() == 1) return forEachSetBit(cacheMap(method, bci, states).words(), frame.slotCount(), action);

  std::erase_if(states, [&](const State& state) { return !agreesWithFrame(state, frame); });
  std::vector<uint64_t> words(wordCount(method));
  writeMap(states, words.data());
  forEachSetBit(words.data(), frame.slotCount(), action);
}

}  // namespace siphon
