// Checks one method after another, in a single pass over each. Only the first error is kept, and every operation stays
// in bounds after one, so the rule for an instruction reads straight through and the pass stops when it is done.
#pragma once

#include <fmt/core.h>

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/classfile/bytecode.h"
#include "formats/classfile/stack_map.h"
#include "formats/classfile/verifier/types.h"

namespace siphon::classfile::verifier {

/// The types before an instruction, one for each slot. Locals past the last are kTop.
struct Frame {
  int bci = 0;
  bool thisUninitialized = false;
  std::span<const Type> locals;
  std::span<const Type> stack;
};

/// What the "Exception Details" of an error show besides the method.
struct Details {
  std::string reason = "Error exists in the bytecode";
  std::optional<Frame> current = std::nullopt;
  std::optional<Frame> declared = std::nullopt;  ///< From the stack map.
  std::optional<int> bci = std::nullopt;         ///< If not that of the current instruction.
};

class MethodVerifier {
 public:
  MethodVerifier(const ClassFile& file, ClassHierarchy& hierarchy)
      : file_(file), pool_(file.pool()), types_(file, hierarchy) {}

  std::optional<VerifyError> verify(const Member& method, const Code& code);

 private:
  struct Range {
    uint32_t start = 0;
    uint32_t size = 0;
  };

  /// A stack map frame. Frames share their locals where they can.
  struct DeclaredFrame {
    int bci = -1;
    bool thisUninitialized = false;
    Range locals;
    Range stack;
  };

  struct Handler {
    ExceptionHandler entry;
    Type catchType;
    uint32_t checkedVersion = 0;  ///< The `localsVersion_` that last matched its frame.
  };

  // method_verifier.cpp: the pass, control flow and handlers
  void enter();
  void findInstructions();
  void checkHandlerTable();
  void checkLocalVariableTables();
  void checkCode();
  void reachFrame(const DeclaredFrame& frame, bool fallsThrough);
  void checkHandlers(bool thisUninitialized);
  void checkJump(int target);
  void checkTarget(const Frame& from, int target, const char* message);
  void checkMatch(const Frame& from, const Frame& to, const char* message);
  /// Counts work that is not in proportion to the method's bytes. False if there is no point in going on.
  bool spend(size_t steps) {
    constexpr size_t kMaxSteps = size_t{1} << 29;
    steps_ += steps;
    if (steps_ > kMaxSteps) [[unlikely]]
      rejectAsTooComplex();
    return !failed();
  }
  bool startsInstruction(int bci) const { return bci >= 0 && bci < codeSize() && startsInstruction_[bci] != 0; }
  int codeSize() const { return static_cast<int>(code_.code.size()); }

  // declared_frames.cpp
  void readStackMap();
  void applyFrame(const StackMapFrame& entry, DeclaredFrame& frame);
  void appendItems(const Table<StackMapItem>& items, std::vector<Type>& types);
  Type typeOfItem(StackMapItem item);
  Frame view(const DeclaredFrame& frame) const;

  // instructions.cpp
  void checkInstruction(const Instruction& instruction);
  void checkOtherInstruction(const Instruction& instruction);
  bool requireLocal(size_t index, Type type);
  void checkLoad(size_t index, Type type);
  void checkStore(size_t index, Type type);
  void checkArrayAccess(const Instruction& instruction);
  void checkShuffle(Opcode opcode);
  void checkSwitch(const Instruction& instruction);
  void checkReturn(Opcode opcode);
  Type typeOfConstant(uint16_t index);
  void checkConstant(const Instruction& instruction);
  void checkNewArray(const Instruction& instruction);
  Type classOperand(const Instruction& instruction);
  bool requireConstant(uint16_t index, bool suitable);

  // member_instructions.cpp
  void checkFieldAccess(const Instruction& instruction);
  bool declaresField(const MemberRef& field) const;
  void checkInvoke(const Instruction& instruction);
  bool requireMethodConstant(const Instruction& instruction);
  void checkInvokeOperands(const Instruction& instruction, const Signature& signature);
  void checkSpecialTarget(uint16_t index, Type owner);
  void checkConstructorCall(const MemberRef& constructor, Type owner);
  void checkProtected(const MemberRef& member, Type receiver, Opcode opcode);

  // The operand stack. `push` and `pop` move both halves of a long or double.
  void pushSlot(Type type) {
    if (stackSize_ == stack_.size()) [[unlikely]] {
      return reject({"Exceeded max stack size.", currentFrame()}, "Operand stack overflow");
    }
    stack_[stackSize_++] = type;
  }
  Type popSlot(Type expected) {
    if (stackSize_ == 0 || !isAssignable(stack_[stackSize_ - 1], expected)) [[unlikely]] {
      rejectOperand(expected);
      return kTop;
    }
    return stack_[--stackSize_];
  }
  void push(Type type) {
    pushSlot(type);
    if (type.isLowHalf()) pushSlot(type.highHalf());
  }
  Type popSlots(Type expected) {
    if (expected.isLowHalf()) popSlot(expected.highHalf());
    return popSlot(expected);
  }
  /// Except in returns and field stores, HotSpot calls one slot where two are needed an underflow, whatever its type.
  Type pop(Type expected) {
    if (expected.isLowHalf() && stackSize_ < 2) stackSize_ = 0;
    return popSlots(expected);
  }
  /// True after an error, so that no class is loaded for a method that has already failed.
  bool isAssignable(Type from, Type to) { return from == to || failed() || types_.isAssignable(from, to); }

  // report.cpp
  bool failed() const { return error_.has_value() || types_.loadFailed(); }
  /// With the stack as deep as it was before the current instruction.
  Frame currentFrame() const;
  [[gnu::cold]] void reject(const Details& details, std::string_view message);
  [[gnu::cold]] void rejectCode(std::string_view message);
  [[gnu::cold]] void rejectFormat(std::string_view message);
  [[gnu::cold]] void rejectAsTooComplex();
  [[gnu::cold]] void rejectOperand(Type expected);
  /// About the operand popped last. `expected` is described already, or empty.
  [[gnu::cold]] void rejectPopped(std::string_view expected, std::string_view message);
  [[gnu::cold]] void rejectPoppedIn(Opcode opcode, std::string_view expected);
  std::string describeMismatch(Type found, std::string_view place, size_t index, std::string_view expected) const;
  std::string describeFrame(std::string_view title, const Frame& frame) const;
  std::string describeMethod() const;

  const ClassFile& file_;
  ConstantPoolView pool_;
  TypeSystem types_;
  std::optional<VerifyError> error_;

  // The current method.
  const Member* method_ = nullptr;
  Code code_;
  Type returnType_;
  size_t steps_ = 0;
  std::optional<Attribute> stackMap_;
  std::vector<uint8_t> startsInstruction_;
  std::vector<Handler> handlers_;
  std::vector<DeclaredFrame> frames_;
  std::vector<Type> frameLocals_;
  std::vector<Type> frameStacks_;

  // The current instruction.
  int bci_ = 0;
  bool thisUninitialized_ = false;
  std::vector<Type> locals_;
  size_t localsSize_ = 0;       ///< The locals from here on are kTop.
  uint32_t localsVersion_ = 0;  ///< Changes whenever the locals may have.
  std::vector<Type> stack_;
  size_t stackSize_ = 0;
  size_t stackSizeBefore_ = 0;
};

}  // namespace siphon::classfile::verifier
