// The interpreter is one handler for each opcode, and each ends by jumping to the next through a table.
//
// The stack pointer stays at the InterpreterFrame. Four registers, which C functions preserve, hold the rest of the
// state; after a Java call they are loaded from the frame again. A slot is always written whole, so that a later load
// of any width is served from the store.
#pragma once

#include <array>

#include "formats/classfile/opcodes.h"
#include "vm/code/interpreter_frame.h"
#include "vm/codegen/routine_assembler.h"

namespace siphon::interpreter {

using classfile::Opcode;

/// The address of the current instruction.
inline constexpr x86::Gpq kPc = x86::r12;
/// The address of the first free slot of the operand stack.
inline constexpr x86::Gpq kTop = x86::r13;
/// InterpreterFrame::siteBase.
inline constexpr x86::Gpq kSiteBase = x86::r14;
inline constexpr x86::Gpq kDispatchTable = x86::rbp;

#define SIPHON_FRAME_MEMBER(member) SIPHON_MEMBER(::asmjit::x86::rsp, InterpreterFrame, member)
#define SIPHON_SITE_MEMBER(Site, member) siteWord(offsetof(Site, member))

class InterpreterGenerator : public RoutineAssembler {
 public:
  void generate();

 private:
  // interpreter_generator.cpp: what all handlers share.

  /// Starts the handler of an opcode, which becomes `opcode_`.
  void beginHandler(Opcode opcode);
  void emitSharedRoutines();
  /// Goes on to the instruction `distance` bytes ahead.
  void dispatch(int distance);
  /// Ends a handler: moves the top of the stack by that many slots, or as the opcode table says, and goes on.
  void finish(int slots);
  void finish();
  void moveTop(int slots);
  void saveState(int frameOffset = 0);
  void loadState();
  /// Calls a function of slow_paths.h, whose third and fourth arguments are in rdx and rcx. Returns unless it throws.
  template <typename Function>
  void callSlowPath(Function* function) {
    loadFunction(x86::rax, function);
    call(slowPath_);
  }
  template <typename Function>
  Label throwingRoutine(std::string_view name, Function* function) {
    Label start = beginRoutine(name);
    callSlowPath(function);
    ud2();
    return start;
  }
  /// Loads the first word of the site, and links the instruction if that is zero.
  void loadLinkedSite(const x86::Gpd& result);
  /// The class is in `type`, which is kept; other registers are not.
  void ensureInitialized(const x86::Gpq& type);
  /// Notes a class in the SeenClasses at `offset` of the site. Changes only the scratch register.
  void recordClass(const x86::Gpd& type, int offset);
  void throwIfNull(const x86::Gpd& object);

  /// Depth 0 is the top of the operand stack, and -1 the first free slot.
  static x86::Mem operand(int depth, uint32_t size = 8) { return x86::ptr(kTop, -8 * (depth + 1), size); }
  static x86::Mem local(int index) { return x86::qword_ptr(x86::rsp, sizeof(InterpreterFrame) + 8 * index); }
  static x86::Mem local(const x86::Gpq& index) { return x86::qword_ptr(x86::rsp, index, 3, sizeof(InterpreterFrame)); }
  static x86::Mem siteWord(int offset) { return x86::dword_ptr(kSiteBase, kPc, 2, offset); }
  const classfile::OpcodeInfo& info() const { return classfile::opcodeInfo(opcode_); }
  /// The opcode `distance` places after `first`.
  static Opcode nth(Opcode first, int distance) { return static_cast<Opcode>(static_cast<int>(first) + distance); }

  // value_handlers.cpp

  void emitConstants();
  void emitLocals();
  void emitWide();
  void emitStackShuffles();
  void emitIntegerArithmetic();
  void emitDivision(Opcode opcode);
  void emitFloatArithmetic();
  void emitConversions();
  void emitFloatToInteger(Opcode opcode);
  void emitComparisons();

  // control_handlers.cpp

  void emitBranches();
  void emitConditionalBranch(Opcode opcode, x86::CondCode condition);
  void emitSwitches();
  void emitSubroutines();
  void emitHotLoop();
  void loadBranchOffset();
  void jumpByOffset();
  void jumpToLocalAddress();
  void countEvent(const x86::Mem& counter);

  // object_handlers.cpp

  void emitArrayLoads();
  void emitArrayStores();
  void emitReferenceArrayStore();
  x86::Mem checkedElement(int arrayDepth, int size);
  void emitFieldLoad(Opcode opcode);
  void emitFieldStore(Opcode opcode);
  void loadStaticHolder();
  void jumpIfFieldType(std::initializer_list<BasicType> types, Label target, bool unless = false);
  void emitAllocations();
  void emitTypeTests();

  // lock_handlers.cpp

  void emitMonitorEnter();
  void emitMonitorExit();
  void emitUnlockOnReturn();
  void lockIntoFrame();
  void unlockOrJump(Label slow);
  x86::Mem lockSlot(int distance);

  // call_handlers.cpp

  void emitMethodEntry();
  void emitNativeEntry();
  void buildFrame(const x86::Gpq& size);
  void emitInvokes();
  void emitInvoke(Opcode opcode, std::initializer_list<CallTarget::Kind> usualKinds);
  void passArguments();
  void selectMethod(CallTarget::Kind kind, Label general);
  void continueAfterInvoke(int length);
  void emitReturns();
  void popFrame();

  Opcode opcode_ = Opcode::kNop;
  std::array<Label, classfile::kOpcodeCount> handlers_;
  Label dispatchTable_;
  Label slowPath_;
  Label unwind_;
  Label link_;
  Label poll_;
  Label hotLoop_;
  Label unlockOnReturn_;
  Label nullPointer_;
  Label divisionByZero_;
  /// With the array in edx and the index in ecx.
  Label outOfBounds_;
};

}  // namespace siphon::interpreter
