#pragma once

#include <optional>

#include "vm/codegen/macro_assembler.h"
#include "vm/jit/ir/vector_program.h"

namespace siphon::jit {

/// The instructions for the steps of a vector program. hasVectorForm() says which steps there can be.
class VectorSteps {
 public:
  using Step = VectorProgram::Step;

  static constexpr x86::Gpq kIndex = x86::r10;
  /// Any step may change this vector register, and k1.
  static constexpr int kTemporary = VectorProgram::kRegisterCount;

  VectorSteps(MacroAssembler& masm, const VectorProgram& program) : masm_(masm), program_(program) {}

  void loadAddresses();
  /// Of the group's first element. It holds until the next call.
  x86::Mem addressOf(const Step& access);

  void emit(const Step& step);
  void broadcast(const x86::Vec& result, Type type, x86::Mem value);
  /// An Add, Sub, And, Or, Xor, Mul, Div, Min or Max. `result` is neither operand.
  void binary(Op op, Type type, const x86::Vec& result, const x86::Vec& left, const x86::Vec& right);

  /// That register, as wide as a group of this type is.
  x86::Vec vector(int number, Type type) const;
  /// The next instruction leaves alone the lanes that the group does not fill.
  x86::Assembler& masked() { return mask ? masm_.k(*mask) : masm_; }

  /// Of the group that is being emitted, if it is not full.
  std::optional<x86::KReg> mask;
  /// The same without AVX-512, for stores of whole registers: a register, and whether its set or its clear bytes count.
  std::optional<std::pair<int, bool>> blend;
  /// How far that group is from the index.
  int64_t elementsAhead = 0;

 private:
  struct Forms;

  int laneSize(Type type) const { return type == Type::kInt ? program_.intSize : isWide(type) ? 8 : 4; }
  asmjit::InstId form(const Forms& forms, Type type) const;
  x86::Vec temporaryLike(x86::Vec other) const { return other.setId(kTemporary), other; }
  void clear(const x86::Vec& target);
  void setAllBits(const x86::Vec& target);
  /// For longs without AVX-512: sets all bits of the temporary in the lanes where the value is negative.
  x86::Vec signsOf(const x86::Vec& value);

  void emitLoad(const Step& step, const x86::Mem& address);
  void emitStore(const Step& step, const x86::Mem& address);
  void emitExtreme(Op op, Type type, const x86::Vec& result, const x86::Vec& left, const x86::Vec& right);
  void emitLongProduct(const x86::Vec& result, const x86::Vec& left, const x86::Vec& right);
  void emitShift(const Step& step, const x86::Vec& result, const x86::Vec& value);
  void emitSignChange(const Step& step, const x86::Vec& result, const x86::Vec& value);
  void emitNarrow(const x86::Vec& result, const x86::Vec& value, BasicType type);
  void emitByteSwap(Type type, const x86::Vec& result, const x86::Vec& value);
  void emitCount(const Step& step, const x86::Vec& result, const x86::Vec& value);
  void emitConvert(const Step& step, const x86::Vec& result, const x86::Vec& value);
  void emitTruncation(const Step& step, const x86::Vec& result, const x86::Vec& value);
  void emitSelect(const Step& step, const x86::Vec& result, const x86::Vec& left);

  MacroAssembler& masm_;
  const VectorProgram& program_;
};

}  // namespace siphon::jit
