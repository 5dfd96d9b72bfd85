#pragma once

#include "vm/codegen/macro_assembler.h"
#include "vm/jit/runtime_calls.h"
#include "vm/jit/state_encoder.h"
#include "vm/jit/x64/lower.h"

namespace siphon::jit {

/// Emits the instructions of each node. r10, r11 and xmm15 are free for that.
///
/// Invariant: the upper half of a register that holds an int or a reference is zero, so either can be used in an
/// address.
class Generator : public MacroAssembler {
 public:
  Generator(Graph& graph, const Request& request);

  void generate(FunctionRef<void(const MachineCode&)> use);

 private:
  /// Code after the last block.
  struct SlowPath {
    const Node* node;
    Label entry;
    Label resume;
    /// Of an allocation: where it starts.
    Label retry;
  };

  /// The rest of a test for an interface that the first look has not settled. It too follows the last block.
  struct TypeSearch {
    Label entry;
    Gpr tested;
    const Class* wanted;
    Label passed;
    Label failed;
  };

  /// The ways out of a NewException that has nothing to copy, or no room for it.
  struct FailureExit {
    const Node* node;
    Label retry;
    Label noRoom;
    Label search;
    Label compare;
    Label differs;
    Label runtime;
    /// The return address of its call of the runtime.
    Label site;
    Label resume;
  };

  struct Literal {
    int64_t bits;
    Label label;
  };

  // generator.cpp: the frame, blocks and operands.
  void planFrame();
  void staggerSmallMethod();
  void emitEntry();
  void emitBlock(const Block* block);
  void emitNode(const Node* node);
  void emitSlowPaths();
  void emitData();
  void select(const Node* node);
  Location input(size_t index) const { return allocation_.locationOf(node_->input(index), position_ + kAtInputs); }
  Location result() const { return allocation_.locationOf(node_, position_ + kAtResult); }
  static x86::Gp gp(Location location, Type type) {
    return isWide(type) ? x86::Gp(reg64(location.gpr())) : x86::Gp(reg32(location.gpr()));
  }
  static x86::Xmm xmm(Location location) { return x86::xmm(location.floatRegister()); }
  x86::Gp inputGp(size_t index) const { return gp(input(index), node_->input(index)->type); }
  x86::Gp resultGp() const { return gp(result(), node_->type); }
  /// A register or, for a constant, an immediate or a literal. Not for a constant object or address.
  asmjit::Operand operand(size_t index);
  x86::Mem literal(const Node* constant);
  ClassOperand classOperand(size_t index) const;
  /// Emits an instruction that ends in the 32 bits of a constant object or address.
  void emitWithSymbol(asmjit::InstId instruction, const asmjit::Operand& first, const Node* constant);
  /// Returns the label of a slow path for the current node, which comes back to `resume`.
  Label slowPath(Label resume = {});

  // moves.cpp
  void emitMoves(std::span<const Move> moves);
  void emitMovesAt(int position) { emitMoves(allocation_.movesIn({position, position + 1})); }
  void move(const Node* value, Location from, Location to);
  void moveConstant(const Node* constant, Location to);
  static x86::Mem memoryOf(Location location, uint32_t size);

  // control.cpp
  const Block* destinationOf(const Block* block) const;
  Label labelOf(const Block* block) const { return labels_[destinationOf(block)->id]; }
  void jumpTo(const Block* block);
  bool isRepeatedAtEnd(const Block* header) const;
  void alignLoop(const Block* block);
  void emitJump();
  void emitBranch();
  void emitSwitch();
  void emitSearch(std::span<const SwitchTable::Case> cases);
  void emitJumpTable();
  void emitTableEntries(Label table);
  void emitSelect();
  static bool setsFlags(Cond cond);
  x86::CondCode compare();
  void jumpIf(bool outcome, Label target);
  void jumpOnTypeTest(bool outcome, Label target);
  void emitTypeSearches();

  // arithmetic.cpp
  static asmjit::InstId instructionFor(Op op);
  void emitInteger();
  void emitMultiplyByConstant();
  void emitTwoAddress(asmjit::InstId instruction);
  void emitShift();
  void emitWideMultiplyOrDivide();
  void emitDivisionByMinusOne();
  void emitFloating();
  void emitFloatingExtreme();
  void emitExtremeOfNaN();
  void emitConvert();
  void emitConversionOverflow();
  void emitThreeWayCompare();

  // memory.cpp
  x86::Mem addressOfAccess();
  void emitLoad(const x86::Mem& address);
  void storePart(const x86::Mem& address, const x86::Gp& whole);
  void emitStore();
  void emitAtomic();
  void emitAllocation();
  void emitBox();
  Label beginAllocation(Label resume);
  void emitSlowAllocation(Label retry);

  // failed_checks.cpp
  void inheritCallPath();
  void emitNewException();
  void findRecentException(const FailureExit& exit);
  void searchByRange(const FailureExit& exit);
  void copyRecentException(Label noRoom);
  void emitFailureExits();

  // calls.cpp
  void emitJavaCall();
  void emitLeafCall();
  void passInThread();
  void emitRuntimeCall(RuntimeFunction function);
  void passArguments(FunctionRef<Location(const Node*, size_t index)> placeOf);
  void passRuntimeArguments(RuntimeFunction function);
  void recordSafepoint(SafepointInfo info);
  bool faultsOnNull(const Node* guard, const Node* next) const;
  void recordNullTrap();
  void emitTrap();
  void emitGuardExits();
  void leaveFrame();

  Graph& graph_;
  const Request& request_;
  Allocation allocation_;
  SafepointWriter safepoints_;
  ObjectSlots objects_;
  StateEncoder states_;

  uint32_t frameSize_ = 0;
  uint32_t stackNeeded_ = 0;
  bool checksStack_ = false;
  bool tracksPath_ = false;
  bool trapsNullByFault_ = !isDisabled("null-faults");
  Label entryCheckFailed_;

  Vector<Label> labels_;
  /// The block that the current one falls into, or null.
  const Block* nextBlock_ = nullptr;
  const Node* node_ = nullptr;
  int position_ = 0;

  Vector<SlowPath> slowPaths_;
  Vector<TypeSearch> typeSearches_;
  Vector<FailureExit> failureExits_;
  Vector<Literal> literals_;
  /// Those of safepoints_, each with the block that catches its exception or null.
  Vector<std::pair<SafepointInfo, const Block*>> recorded_;
};

inline constexpr x86::Xmm kScratchXmm = x86::xmm15;

}  // namespace siphon::jit
