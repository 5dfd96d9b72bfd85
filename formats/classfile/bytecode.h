// Decodes instructions in place:  for (Instruction instruction : Instructions(code)) ...
#pragma once

#include <cstdint>

#include "formats/classfile/bytes.h"
#include "formats/classfile/descriptor.h"
#include "formats/classfile/opcodes.h"

namespace siphon::classfile {

/// The instruction at one bytecode index. On unverified code, ask `isWellFormed` before anything but `opcode`.
class Instruction {
 public:
  Instruction(Bytes code, int bci) : at_(code.data() + bci), bci_(bci), left_(static_cast<int>(code.size()) - bci) {}

  int bci() const { return bci_; }
  bool isWide() const { return at_[0] == static_cast<uint8_t>(Opcode::kWide) && left_ > 1; }
  /// After `wide`, the opcode that it modifies.
  Opcode opcode() const { return static_cast<Opcode>(at_[isWide() ? 1 : 0]); }
  const OpcodeInfo& info() const { return opcodeInfo(opcode()); }
  OperandFormat format() const { return info().format; }
  /// Whether the opcode has any of `traits`, such as `kBranch | kSwitch`.
  bool has(uint8_t traits) const { return hasTrait(opcode(), traits); }
  bool callsSubroutine() const { return opcode() == Opcode::kJsr || opcode() == Opcode::kJsrW; }
  const uint8_t* address() const { return at_; }

  /// In bytes; 0 for an undefined opcode, a misused `wide` or a switch that does not fit the code.
  int length() const {
    const int fixed = kOpcodeInfo[at_[0]].length;
    return fixed != 0 ? fixed : variableLength();
  }
  int nextBci() const { return bci_ + length(); }
  /// Whether the opcode is defined and all its operands lie inside the code.
  bool isWellFormed() const { return length() != 0 && length() <= left_; }

  /// For loads and stores in every form, iinc and ret.
  int localIndex() const {
    if (isWide()) return readU2(at_ + 2);
    return format() == OperandFormat::kImplicitLocal ? implicitOrdinal() % 4 : at_[1];
  }
  /// For loads and stores in every form: kInt, kLong, kFloat, kDouble or kReference.
  BasicType localType() const {
    constexpr std::array kTypes = {BasicType::kInt, BasicType::kLong, BasicType::kFloat, BasicType::kDouble,
                                   BasicType::kReference};
    if (format() == OperandFormat::kImplicitLocal) return kTypes[implicitOrdinal() / 4];
    return kTypes[distanceFrom(has(kLoadsLocal) ? Opcode::kIload : Opcode::kIstore)];
  }
  /// For xaload and xastore. baload and bastore say kByte, and also serve boolean arrays.
  BasicType elementType() const {
    constexpr std::array kTypes = {BasicType::kInt,       BasicType::kLong, BasicType::kFloat, BasicType::kDouble,
                                   BasicType::kReference, BasicType::kByte, BasicType::kChar,  BasicType::kShort};
    return kTypes[distanceFrom(opcode() < Opcode::kIastore ? Opcode::kIaload : Opcode::kIastore)];
  }
  uint16_t poolIndex() const { return format() == OperandFormat::kPool1 ? at_[1] : readU2(at_ + 1); }
  /// For bipush, sipush and iconst_m1 to iconst_5.
  int immediate() const {
    if (opcode() == Opcode::kBipush) return static_cast<int8_t>(at_[1]);
    return opcode() == Opcode::kSipush ? readS2(at_ + 1) : distanceFrom(Opcode::kIconst0);
  }
  /// For iinc.
  int increment() const { return isWide() ? readS2(at_ + 4) : static_cast<int8_t>(at_[2]); }
  /// For newarray.
  BasicType arrayType() const { return static_cast<BasicType>(at_[1]); }
  /// For multianewarray.
  int dimensions() const { return at_[3]; }
  /// For invokeinterface: argument slots, with the receiver.
  int interfaceCount() const { return at_[3]; }

  int branchTarget() const { return target(format() == OperandFormat::kBranch4 ? readS4(at_ + 1) : readS2(at_ + 1)); }

  // Both switches read as a list of cases, in ascending order of key.
  int switchDefault() const { return target(switchWord(0)); }
  int switchCount() const { return isTableSwitch() ? switchWord(2) - switchWord(1) + 1 : switchWord(1); }
  int32_t switchKey(int index) const { return isTableSwitch() ? switchWord(1) + index : switchWord(2 + 2 * index); }
  int switchTarget(int index) const { return target(switchWord(3 + (isTableSwitch() ? index : 2 * index))); }

  /// Calls `visit(int bci)` for a branch's target, or a switch's default and cases (which may repeat).
  template <typename Visit>
  void forEachBranchTarget(Visit&& visit) const {
    if (has(kBranch)) {
      visit(branchTarget());
    } else if (has(kSwitch)) {
      visit(switchDefault());
      for (int i = 0, count = switchCount(); i < count; i++) visit(switchTarget(i));
    }
  }
  /// The branch targets, then the next instruction if control can reach it (as it does after jsr). No handlers.
  template <typename Visit>
  void forEachSuccessor(Visit&& visit) const {
    forEachBranchTarget(visit);
    if (!has(kNoFallThrough)) visit(nextBci());
  }

 private:
  int variableLength() const;
  int distanceFrom(Opcode first) const { return static_cast<int>(opcode()) - static_cast<int>(first); }
  int implicitOrdinal() const { return distanceFrom(has(kLoadsLocal) ? Opcode::kIload0 : Opcode::kIstore0); }
  int target(int32_t offset) const { return static_cast<int>(static_cast<uint32_t>(bci_) + offset); }
  bool isTableSwitch() const { return at_[0] == static_cast<uint8_t>(Opcode::kTableswitch); }
  int switchHeaderSize() const { return 4 - (bci_ & 3); }
  int32_t switchWord(ptrdiff_t index) const { return readS4(at_ + switchHeaderSize() + 4 * index); }

  const uint8_t* at_;
  int bci_;
  int left_;
};

/// The instructions of well-formed code, in order.
class Instructions {
 public:
  explicit Instructions(Bytes code, int startBci = 0) : code_(code), bci_(startBci) {}

  Instructions begin() const { return *this; }
  std::nullptr_t end() const { return nullptr; }
  Instruction operator*() const { return {code_, bci_}; }
  Instructions& operator++() {
    const int length = (**this).length();
    bci_ = length != 0 ? bci_ + length : static_cast<int>(code_.size());
    return *this;
  }
  bool operator==(std::nullptr_t) const { return bci_ >= static_cast<int>(code_.size()); }

 private:
  Bytes code_;
  int bci_;
};

}  // namespace siphon::classfile
