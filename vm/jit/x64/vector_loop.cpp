#include "vm/jit/x64/vector_loop.h"

#include <algorithm>
#include <optional>

namespace siphon::jit {
namespace {

using Inst = x86::Inst::Id;
using Step = VectorProgram::Step;

constexpr x86::Gpq kAddressRegisters[VectorProgram::kMaxAddresses] = {x86::rax, x86::rcx, x86::rdx, x86::rsi,
                                                                      x86::rdi, x86::r8,  x86::r9,  x86::r11};
constexpr x86::Gpq kIndex = x86::r10;
constexpr int kTemporary = VectorProgram::kRegisterCount;
/// Holds the number of lanes in each lane, if the counter is needed.
constexpr int kStride = VectorProgram::kRegisterCount + 1;

constexpr x86::KReg kFirstMask = x86::k2;
constexpr x86::KReg kLastMask = x86::k3;
/// An argument slot past the node's inputs.
constexpr int kFirstGroupSize =
    VectorProgram::kFirstInput + VectorProgram::kRegisterCount + VectorProgram::kMaxAddresses;
constexpr int kMinGroupsToAlign = 8;

/// An instruction for each of int, long, float and double.
struct Forms {
  Inst ofType[4];

  Inst operator[](Type type) const { return ofType[static_cast<int>(type) - static_cast<int>(Type::kInt)]; }
};

constexpr Forms kShiftLeft{{Inst::kIdVpslld, Inst::kIdVpsllq, Inst::kIdVpslld, Inst::kIdVpsllq}};
constexpr Forms kShiftRight{{Inst::kIdVpsrld, Inst::kIdVpsrlq, Inst::kIdVpsrld, Inst::kIdVpsrlq}};
constexpr Forms kSubtract{{Inst::kIdVpsubd, Inst::kIdVpsubq, Inst::kIdVsubps, Inst::kIdVsubpd}};

x86::Mem argument(int index, uint32_t size) {
  return threadField(offsetof(Thread, arguments) + index * sizeof(Value), size);
}

class VectorEmitter {
 public:
  VectorEmitter(MacroAssembler& masm, const VectorProgram& program) : masm_(masm), program_(program) {}

  void emit(Type result) {
    Label done = masm_.newLabel();
    if (program_.accumulator >= 0) clear(vector(program_.accumulator, result));
    masm_.mov(kIndex, argument(0, 8));
    masm_.cmp(kIndex, argument(1, 8));
    masm_.jge(done);
    if (program_.usesMasks) planEnds();
    emitSetup();
    if (program_.usesMasks) {
      emitWithEnds(result);
    } else {
      emitLoop(result);
    }
    masm_.bind(done);
    if (program_.accumulator >= 0) emitReduction(result);
    masm_.vzeroupper();
  }

 private:
  x86::Vec vector(int number, Type type) const {
    int bytes = program_.lanes * (isWide(type) ? 8 : 4);
    return bytes == 64   ? x86::Vec(x86::zmm(number))
           : bytes == 32 ? x86::Vec(x86::ymm(number))
                         : x86::Vec(x86::xmm(number));
  }
  void clear(const x86::Vec& target) { masm_.vpxor(target.xmm(), target.xmm(), target.xmm()); }
  void setAllBits(const x86::Vec& target) {
    if (program_.usesMasks) {
      masm_.emit(Inst::kIdVpternlogd, target, target, target, 0xFF);
    } else {
      masm_.emit(Inst::kIdVpcmpeqd, target, target, target);
    }
  }
  Inst combining(Op op, Type type) const {
    if (op == Op::kAdd) return Forms{{Inst::kIdVpaddd, Inst::kIdVpaddq, Inst::kIdVaddps, Inst::kIdVaddpd}}[type];
    if (op == Op::kAnd) return program_.usesMasks ? Inst::kIdVpandd : Inst::kIdVpand;
    if (op == Op::kOr) return program_.usesMasks ? Inst::kIdVpord : Inst::kIdVpor;
    return program_.usesMasks ? Inst::kIdVpxord : Inst::kIdVpxor;
  }

  /// The next instruction leaves alone the lanes that the group does not fill.
  x86::Assembler& masked() { return mask_ ? masm_.k(*mask_) : masm_; }

  void emitBody(Type result) {
    for (const Step& step : program_.body) emitStep(step);
    if (program_.accumulator >= 0) {
      masked().emit(isWide(result) ? Inst::kIdVmovapd : Inst::kIdVmovaps, vector(program_.accumulator, result),
                    vector(program_.nextAccumulator, result));
    }
  }

  void emitLoop(Type result) {
    Label loop = masm_.newLabel();
    masm_.align(asmjit::AlignMode::kCode, 32);
    masm_.bind(loop);
    emitBody(result);
    if (program_.counter >= 0) {
      x86::Vec counter = vector(program_.counter, Type::kInt);
      masm_.emit(Inst::kIdVpaddd, counter, counter, vector(kStride, Type::kInt));
    }
    masm_.add(kIndex, program_.lanes);
    masm_.cmp(kIndex, argument(1, 8));
    masm_.jl(loop);
  }

  /// A first, short group brings one access in line with the cache: a store, if there is one. Sets the masks of that
  /// group and the last, moves the end to the start of the last, and leaves the size of the first in the thread.
  void planEnds() {
    auto findStep = [this](Op op) { return std::ranges::find(program_.body, op, &Step::op); };
    auto store = findStep(Op::kStoreElement);
    const Step& aligned = store != program_.body.end() ? *store : *findStep(Op::kLoadElement);
    int shift = std::countr_zero(static_cast<unsigned>(classfile::sizeInBytes(aligned.access)));
    masm_.mov(x86::rax, argument(program_.addresses[aligned.input], 8));
    masm_.lea(x86::rax, x86::ptr(x86::rax, kIndex, shift, static_cast<int32_t>(aligned.immediate)));
    masm_.neg(x86::eax);
    masm_.shr(x86::eax, shift);
    masm_.and_(x86::eax, program_.lanes - 1);
    masm_.mov(x86::rcx, argument(1, 8));
    masm_.sub(x86::rcx, kIndex);
    masm_.xor_(x86::edx, x86::edx);
    masm_.cmp(x86::rcx, kMinGroupsToAlign * program_.lanes);
    masm_.cmovb(x86::eax, x86::edx);
    masm_.sub(x86::ecx, x86::eax);
    masm_.and_(x86::ecx, program_.lanes - 1);
    masm_.sub(argument(1, 8), x86::rcx);
    masm_.mov(argument(kFirstGroupSize, 8), x86::rax);
    masm_.not_(x86::edx);
    masm_.bzhi(x86::eax, x86::edx, x86::eax);
    masm_.bzhi(x86::ecx, x86::edx, x86::ecx);
    masm_.kmovw(kFirstMask, x86::eax);
    masm_.kmovw(kLastMask, x86::ecx);
  }

  void emitPartialGroup(Type result, const x86::KReg& mask) {
    Label done = masm_.newLabel();
    masm_.kortestw(mask, mask);
    masm_.jz(done);
    mask_ = mask;
    emitBody(result);
    mask_.reset();
    masm_.bind(done);
  }

  void emitWithEnds(Type result) {
    emitPartialGroup(result, kFirstMask);
    masm_.add(kIndex, argument(kFirstGroupSize, 8));
    if (program_.counter >= 0) {
      x86::Vec counter = vector(program_.counter, Type::kInt);
      masm_.emit(Inst::kIdVpbroadcastd, vector(kTemporary, Type::kInt), argument(kFirstGroupSize, 4));
      masm_.emit(Inst::kIdVpaddd, counter, counter, vector(kTemporary, Type::kInt));
    }
    Label last = masm_.newLabel();
    masm_.cmp(kIndex, argument(1, 8));
    masm_.jge(last);
    emitLoop(result);
    masm_.bind(last);
    emitPartialGroup(result, kLastMask);
  }

  void emitSetup() {
    for (const Step& step : program_.setup) {
      masm_.emit(isWide(step.type) ? Inst::kIdVpbroadcastq : Inst::kIdVpbroadcastd, vector(step.result, step.type),
                 argument(step.input, isWide(step.type) ? 8 : 4));
    }
    if (program_.counter >= 0) {
      x86::Vec counter = vector(program_.counter, Type::kInt);
      x86::Vec stride = vector(kStride, Type::kInt);
      masm_.mov(x86::rax, 0x0706050403020100);
      masm_.vmovq(stride.xmm(), x86::rax);
      masm_.mov(x86::rax, 0x0F0E0D0C0B0A0908);
      masm_.vpinsrq(stride.xmm(), stride.xmm(), x86::rax, 1);
      masm_.emit(Inst::kIdVpmovzxbd, stride, stride.xmm());
      masm_.emit(Inst::kIdVpbroadcastd, counter, argument(0, 4));
      masm_.emit(Inst::kIdVpaddd, counter, counter, stride);
      masm_.mov(x86::eax, program_.lanes);
      masm_.vmovd(stride.xmm(), x86::eax);
      masm_.emit(Inst::kIdVpbroadcastd, stride, stride.xmm());
    }
    for (size_t i = 0; i < program_.addresses.size(); i++)
      masm_.mov(kAddressRegisters[i], argument(program_.addresses[i], 8));
  }

  void emitReduction(Type type) {
    x86::Vec total = vector(program_.accumulator, type);
    x86::Vec upper = x86::xmm(kTemporary);
    for (uint32_t half = total.size() / 2; half >= (isWide(type) ? 8U : 4U); half /= 2) {
      if (half == 32) {
        masm_.vextracti64x4(upper.ymm(), total.zmm(), 1);
      } else if (half == 16) {
        masm_.vextracti128(upper.xmm(), total.ymm(), 1);
      } else {
        masm_.vpsrldq(upper.xmm(), total.xmm(), half);
      }
      masm_.emit(combining(program_.reduction, type), total.ymm(), total.ymm(), upper.ymm());
    }
    masm_.emit(isWide(type) ? Inst::kIdVmovq : Inst::kIdVmovd, isWide(type) ? x86::Gp(x86::rax) : x86::Gp(x86::eax),
               total.xmm());
  }

  void emitStep(const Step& step) {
    if (step.op == Op::kLoadElement || step.op == Op::kStoreElement) return emitAccess(step);
    Type type = step.type;
    x86::Vec result = vector(step.result, type);
    x86::Vec first = vector(step.operands[0], step.operandType);
    auto binary = [&](Inst instruction) { masm_.emit(instruction, result, first, vector(step.operands[1], type)); };
    switch (step.op) {
      case Op::kAdd:
      case Op::kAnd:
      case Op::kOr:
      case Op::kXor:
        return binary(combining(step.op, type));
      case Op::kSub:
        return binary(kSubtract[type]);
      case Op::kMul:
        return binary(Forms{{Inst::kIdVpmulld, Inst::kIdNone, Inst::kIdVmulps, Inst::kIdVmulpd}}[type]);
      case Op::kDiv:
        return binary(isWide(type) ? Inst::kIdVdivpd : Inst::kIdVdivps);
      case Op::kShl:
      case Op::kShr:
      case Op::kUshr:
      case Op::kRotateLeft:
        return emitShift(step, result, first);
      case Op::kNeg:
      case Op::kAbs:
        return emitSignChange(step, result, first);
      case Op::kNarrow:
        return emitNarrow(result, first, step.access);
      case Op::kConvert:
        return emitConvert(step, result, first);
      case Op::kSelect:
        return emitSelect(step, result, first);
      case Op::kSqrt:
        masm_.emit(Inst::kIdVsqrtpd, result, first);
        return;
      case Op::kRound:
        masm_.emit(program_.usesMasks ? Inst::kIdVrndscalepd : Inst::kIdVroundpd, result, first, step.immediate);
        return;
      case Op::kMultiplyAdd:
        masm_.emit(Inst::kIdVmovaps, result, vector(step.operands[2], type));
        return binary(isWide(type) ? Inst::kIdVfmadd231pd : Inst::kIdVfmadd231ps);
      case Op::kBitcast:
        masm_.emit(Inst::kIdVmovaps, result, first);
        return;
      default:
        SIPHON_UNREACHABLE();
    }
  }

  void emitAccess(const Step& step) {
    uint32_t size = classfile::sizeInBytes(step.access);
    uint32_t bytes = size * program_.lanes;
    x86::Mem address = x86::ptr(kAddressRegisters[step.input], kIndex, std::countr_zero(size),
                                static_cast<int32_t>(step.immediate), bytes);
    Inst move = size == 8 ? Inst::kIdVmovupd : Inst::kIdVmovups;
    if (step.op == Op::kLoadElement) {
      Inst widening = size == 1                         ? Inst::kIdVpmovsxbd
                      : step.access == BasicType::kChar ? Inst::kIdVpmovzxwd
                                                        : Inst::kIdVpmovsxwd;
      if (mask_) masked().z();
      masm_.emit(size >= 4 ? move : widening, vector(step.result, step.type), address);
      return;
    }
    x86::Vec value = vector(step.operands[0], step.operandType);
    if (program_.usesMasks) {
      masked().emit(size == 1 ? Inst::kIdVpmovdb : size == 2 ? Inst::kIdVpmovdw : move, address, value);
      return;
    }
    if (size < 4) {
      // Packing saturates, so each lane is first brought into the signed range.
      x86::Vec packed = vector(kTemporary, Type::kInt);
      emitNarrow(packed, value, size == 1 ? BasicType::kByte : BasicType::kShort);
      masm_.emit(Inst::kIdVpackssdw, packed, packed, packed);
      if (program_.lanes == 8) masm_.vpermq(packed.ymm(), packed.ymm(), 0b1000);
      value = packed.xmm();
      if (size == 1) masm_.vpacksswb(value.xmm(), value.xmm(), value.xmm());
    }
    masm_.emit(bytes == 4 ? Inst::kIdVmovd : bytes == 8 ? Inst::kIdVmovq : Inst::kIdVmovups, address, value);
  }

  void emitShift(const Step& step, const x86::Vec& result, const x86::Vec& value) {
    if (step.op == Op::kRotateLeft) {
      x86::Vec low = vector(kTemporary, step.type);
      masm_.emit(kShiftRight[step.type], low, value, (isWide(step.type) ? 64 : 32) - step.immediate);
      masm_.emit(kShiftLeft[step.type], result, value, step.immediate);
      masm_.emit(combining(Op::kOr, step.type), result, result, low);
    } else if (step.operands[1] < 0) {
      Inst shift = step.op == Op::kShl    ? kShiftLeft[step.type]
                   : step.op == Op::kUshr ? kShiftRight[step.type]
                                          : Inst::kIdVpsrad;
      masm_.emit(shift, result, value, step.immediate);
    } else {
      // Java takes the count modulo 32, and these instructions do not.
      masm_.emit(Inst::kIdVpslld, result, vector(step.operands[1], Type::kInt), 27);
      masm_.emit(Inst::kIdVpsrld, result, result, 27);
      Inst shift = step.op == Op::kShl ? Inst::kIdVpsllvd : step.op == Op::kUshr ? Inst::kIdVpsrlvd : Inst::kIdVpsravd;
      masm_.emit(shift, result, value, result);
    }
  }

  void emitSignChange(const Step& step, const x86::Vec& result, const x86::Vec& value) {
    if (!isFloating(step.type)) {
      clear(result);
      masm_.emit(kSubtract[step.type], result, result, value);
      return;
    }
    setAllBits(result);
    masm_.emit(kShiftLeft[step.type], result, result, isWide(step.type) ? 63 : 31);
    masm_.emit(step.op == Op::kNeg ? Inst::kIdVxorps : Inst::kIdVandnps, result, result, value);
  }

  void emitNarrow(const x86::Vec& result, const x86::Vec& value, BasicType type) {
    int unused = 32 - 8 * classfile::sizeInBytes(type);
    masm_.emit(Inst::kIdVpslld, result, value, unused);
    masm_.emit(type == BasicType::kChar ? Inst::kIdVpsrld : Inst::kIdVpsrad, result, result, unused);
  }

  void emitConvert(const Step& step, const x86::Vec& result, const x86::Vec& value) {
    if (step.operandType == Type::kLong && program_.usesMasks) {
      masm_.emit(Inst::kIdVpmovqd, result, value);
    } else if (step.operandType == Type::kLong) {
      masm_.vpshufd(result.ymm(), value.ymm(), 0b1000);
      masm_.vpermq(result.ymm(), result.ymm(), 0b1000);
    } else if (step.operandType == Type::kInt) {
      masm_.emit(Forms{{Inst::kIdNone, Inst::kIdVpmovsxdq, Inst::kIdVcvtdq2ps, Inst::kIdVcvtdq2pd}}[step.type], result,
                 value);
    } else {
      masm_.emit(isWide(step.type) ? Inst::kIdVcvtps2pd : Inst::kIdVcvtpd2ps, result, value);
    }
  }

  void emitSelect(const Step& step, const x86::Vec& result, const x86::Vec& left) {
    Type type = step.operandType;
    x86::Vec right = vector(step.operands[1], type);
    bool negated = isNegation(step.cond);
    Cond cond = negated ? negate(step.cond) : step.cond;
    asmjit::Operand mask = program_.usesMasks ? asmjit::Operand(x86::k1) : asmjit::Operand(result);
    if (isFloating(type)) {
      auto predicate = cond == Cond::kFloatEqual     ? x86::VCmpImm::kEQ_OQ
                       : cond == Cond::kFloatGreater ? x86::VCmpImm::kGT_OQ
                                                     : x86::VCmpImm::kGE_OQ;
      masm_.emit(isWide(type) ? Inst::kIdVcmppd : Inst::kIdVcmpps, mask, left, right, static_cast<int>(predicate));
    } else if (cond == Cond::kEqual) {
      masm_.emit(isWide(type) ? Inst::kIdVpcmpeqq : Inst::kIdVpcmpeqd, mask, left, right);
    } else {
      masm_.emit(isWide(type) ? Inst::kIdVpcmpgtq : Inst::kIdVpcmpgtd, mask, cond == Cond::kLess ? right : left,
                 cond == Cond::kLess ? left : right);
    }
    x86::Vec otherwise = vector(step.operands[negated ? 2 : 3], type);
    x86::Vec ifSet = vector(step.operands[negated ? 3 : 2], type);
    if (program_.usesMasks) {
      masm_.k(x86::k1).emit(isWide(type) ? Inst::kIdVpblendmq : Inst::kIdVpblendmd, result, otherwise, ifSet);
    } else {
      masm_.emit(Inst::kIdVblendvps, result, otherwise, ifSet, mask);
    }
  }

  MacroAssembler& masm_;
  const VectorProgram& program_;
  /// Of the group that is being emitted, if it is not full.
  std::optional<x86::KReg> mask_;
};

}  // namespace

void emitVectorLoop(MacroAssembler& masm, const VectorProgram& program, Type result) {
  VectorEmitter(masm, program).emit(result);
}

}  // namespace siphon::jit
