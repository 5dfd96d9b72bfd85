#include "vm/jit/x64/generator.h"
#include "vm/jit/x64/lower.h"

namespace siphon::jit {
namespace {

using Inst = x86::Inst::Id;

asmjit::InstId byWidth(Type type, Inst narrow, Inst wide) { return isWide(type) ? wide : narrow; }

}  // namespace

asmjit::InstId Generator::instructionFor(Op op) {
  switch (op) {
    case Op::kAdd:
      return Inst::kIdAdd;
    case Op::kSub:
      return Inst::kIdSub;
    case Op::kMul:
      return Inst::kIdImul;
    case Op::kAnd:
      return Inst::kIdAnd;
    case Op::kOr:
      return Inst::kIdOr;
    case Op::kXor:
      return Inst::kIdXor;
    default:
      SIPHON_UNREACHABLE();
  }
}

void Generator::emitInteger() {
  Type operandType = node_->input(0)->type;
  x86::Gp target = gp(result(), operandType);
  switch (node_->op) {
    case Op::kAdd:
      if (result() == input(0) || result() == input(1)) return emitTwoAddress(Inst::kIdAdd);
      lea(target, node_->input(1)->isConstant()
                      ? x86::ptr(reg64(input(0).gpr()), static_cast<int32_t>(node_->input(1)->immediate))
                      : x86::ptr(reg64(input(0).gpr()), reg64(input(1).gpr())));
      return;
    case Op::kSub:
      if (result() != input(1) || result() == input(0)) return emitTwoAddress(Inst::kIdSub);
      neg(target);
      add(target, inputGp(0));
      return;
    case Op::kMul:
      if (!node_->input(1)->isConstant()) return emitTwoAddress(Inst::kIdImul);
      return emitMultiplyByConstant();
    case Op::kAbs:
      mov(gp(kScratchRegister, operandType), inputGp(0));
      neg(gp(kScratchRegister, operandType));
      move(node_, input(0), result());
      cmovns(target, gp(kScratchRegister, operandType));
      return;
    case Op::kAndNot:
      andn(target, inputGp(0), inputGp(1));
      return;
    case Op::kLowestBit:
    case Op::kWithoutLowestBit:
      emit(node_->op == Op::kLowestBit ? Inst::kIdBlsi : Inst::kIdBlsr, target, inputGp(0));
      return;
    case Op::kAnd:
      if (!node_->input(1)->isConstant(UINT8_MAX) && !node_->input(1)->isConstant(UINT16_MAX))
        return emitTwoAddress(Inst::kIdAnd);
      movzx(target.r32(),
            node_->input(1)->isConstant(UINT8_MAX) ? x86::Gp(inputGp(0).r8()) : x86::Gp(inputGp(0).r16()));
      return;
    case Op::kOr:
    case Op::kXor:
      return emitTwoAddress(instructionFor(node_->op));
    case Op::kShl:
    case Op::kShr:
    case Op::kUshr:
      return emitShift();
    case Op::kMulHigh:
    case Op::kDiv:
    case Op::kRem:
      return emitWideMultiplyOrDivide();
    case Op::kNeg:
    case Op::kByteSwap:
      move(node_, input(0), result());
      emit(node_->op == Op::kNeg ? Inst::kIdNeg : Inst::kIdBswap, target);
      return;
    case Op::kRotateLeft:
      rorx(target, inputGp(0), (isWide(operandType) ? 64 : 32) - node_->immediate);
      return;
    case Op::kBitCount:
      popcnt(target, inputGp(0));
      return;
    case Op::kLeadingZeros:
      lzcnt(target, inputGp(0));
      return;
    case Op::kTrailingZeros:
      tzcnt(target, inputGp(0));
      return;
    case Op::kNarrow:
      emit(node_->access == BasicType::kChar ? Inst::kIdMovzx : Inst::kIdMovsx, target,
           node_->access == BasicType::kByte ? x86::Gp(inputGp(0).r8()) : x86::Gp(inputGp(0).r16()));
      return;
    default:
      SIPHON_UNREACHABLE();
  }
}

void Generator::emitMultiplyByConstant() {
  const int64_t factor = node_->input(1)->immediate;
  if (isAddressFactor(factor)) {
    x86::Gpq value = reg64(input(0).gpr());
    lea(resultGp(), x86::ptr(value, value, std::countr_zero<uint64_t>(factor - 1)));
  } else {
    imul(resultGp(), inputGp(0), factor);
  }
}

/// The result shares the second operand's register only if the operation commutes.
void Generator::emitTwoAddress(asmjit::InstId instruction) {
  size_t first = result() == input(1) ? 1 : 0;
  move(node_, input(first), result());
  emit(instruction, resultGp(), operand(1 - first));
}

void Generator::emitShift() {
  constexpr Inst kByImmediate[] = {Inst::kIdShl, Inst::kIdSar, Inst::kIdShr};
  constexpr Inst kByRegister[] = {Inst::kIdShlx, Inst::kIdSarx, Inst::kIdShrx};
  int kind = static_cast<int>(node_->op) - static_cast<int>(Op::kShl);
  if (node_->input(1)->isConstant()) {
    move(node_, input(0), result());
    emit(kByImmediate[kind], resultGp(), asmjit::Imm(node_->input(1)->immediate & 63));
  } else {
    emit(kByRegister[kind], resultGp(), inputGp(0), gp(input(1), node_->type));
  }
}

/// These need rax and rdx, which are set aside meanwhile: that costs less than keeping them from the allocator.
void Generator::emitWideMultiplyOrDivide() {
  Type type = node_->type;
  Label done = newLabel();
  if (node_->op != Op::kMulHigh && node_->input(1)->range.low < 0) {
    cmp(inputGp(1), -1);
    je(slowPath(done));  // The instruction faults on the least number.
  }
  // A trip through a vector register is slow, so rdx takes the scratch register unless the second operand needs that.
  bool isInTheWay = input(1) == Gpr::kRax || input(1) == Gpr::kRdx;
  x86::Gp second = isInTheWay ? gp(kScratchRegister, type) : inputGp(1);
  x86::Gp low = gp(Gpr::kRax, type);
  x86::Gp high = gp(Gpr::kRdx, type);
  mov(x86::r11, x86::rax);
  if (isInTheWay) {
    mov(second, inputGp(1));
    vmovq(kScratchXmm, x86::rdx);
  } else {
    mov(x86::r10, x86::rdx);
  }
  move(node_, input(0), Gpr::kRax);
  if (node_->op == Op::kMulHigh) {
    imul(high, low, second);
  } else {
    emit(byWidth(type, Inst::kIdCdq, Inst::kIdCqo), high, low);
    idiv(high, low, second);
  }
  move(node_, node_->op == Op::kDiv ? Gpr::kRax : Gpr::kRdx, result());
  if (result() != Gpr::kRax) mov(x86::rax, x86::r11);
  if (result() != Gpr::kRdx) isInTheWay ? vmovq(x86::rdx, kScratchXmm) : mov(x86::rdx, x86::r10);
  bind(done);
}

void Generator::emitDivisionByMinusOne() { imul(resultGp(), inputGp(0), node_->op == Op::kDiv ? -1 : 0); }

void Generator::emitFloating() {
  Type type = node_->type;
  x86::Xmm target = xmm(result());
  x86::Xmm first = xmm(input(0));
  auto binary = [&](Inst narrow, Inst wide) { emit(byWidth(type, narrow, wide), target, first, operand(1)); };
  switch (node_->op) {
    case Op::kAdd:
      return binary(Inst::kIdVaddss, Inst::kIdVaddsd);
    case Op::kSub:
      return binary(Inst::kIdVsubss, Inst::kIdVsubsd);
    case Op::kMul:
      return binary(Inst::kIdVmulss, Inst::kIdVmulsd);
    case Op::kDiv:
      return binary(Inst::kIdVdivss, Inst::kIdVdivsd);
    case Op::kMin:
    case Op::kMax:
      return emitFloatingExtreme();
    case Op::kRem: {
      Location dividend = Location::ofThreadArgument(0);
      Location divisor = Location::ofThreadArgument(1);
      passInThread();
      floatingRemainder(memoryOf(dividend, isWide(type) ? 8 : 4), memoryOf(divisor, isWide(type) ? 8 : 4));
      return move(node_, dividend, result());
    }
    case Op::kNeg:
    case Op::kAbs:
      moveConstant(graph_.constant(type, isWide(type) ? INT64_MIN : INT32_MIN),
                   Location::ofFloatRegister(kScratchXmm.id()));
      emit(node_->op == Op::kNeg ? Inst::kIdVxorps : Inst::kIdVandnps, target, kScratchXmm, first);
      return;
    case Op::kSqrt:
      emit(byWidth(type, Inst::kIdVsqrtss, Inst::kIdVsqrtsd), target, first, first);
      return;
    case Op::kRound:
      vroundsd(target, first, first, node_->immediate);
      return;
    case Op::kMultiplyAdd:
      vmovaps(kScratchXmm, xmm(input(2)));
      emit(byWidth(type, Inst::kIdVfmadd231ss, Inst::kIdVfmadd231sd), kScratchXmm, first, xmm(input(1)));
      vmovaps(target, kScratchXmm);
      return;
    default:
      SIPHON_UNREACHABLE();
  }
}

/// Of two zeros the instructions give the second, so both orders are combined. A NaN takes the slow path.
void Generator::emitFloatingExtreme() {
  Type type = node_->type;
  bool isMin = node_->op == Op::kMin;
  asmjit::InstId extreme =
      isMin ? byWidth(type, Inst::kIdVminss, Inst::kIdVminsd) : byWidth(type, Inst::kIdVmaxss, Inst::kIdVmaxsd);
  Label done = newLabel();
  emit(byWidth(type, Inst::kIdVucomiss, Inst::kIdVucomisd), xmm(input(0)), xmm(input(1)));
  jp(slowPath(done));
  emit(extreme, kScratchXmm, xmm(input(0)), xmm(input(1)));
  emit(extreme, xmm(result()), xmm(input(1)), xmm(input(0)));
  emit(isMin ? Inst::kIdVorps : Inst::kIdVandps, xmm(result()), xmm(result()), kScratchXmm);
  bind(done);
}

void Generator::emitExtremeOfNaN() {
  emit(byWidth(node_->type, Inst::kIdVcmpss, Inst::kIdVcmpsd), kScratchXmm, xmm(input(0)), xmm(input(0)),
       static_cast<int>(x86::VCmpImm::kUNORD_Q));
  vblendvps(xmm(result()), xmm(input(1)), xmm(input(0)), kScratchXmm);
}

void Generator::emitConvert() {
  Type from = node_->input(0)->type;
  Type to = node_->type;
  if (isFloating(from) && isFloating(to)) {
    emit(byWidth(from, Inst::kIdVcvtss2sd, Inst::kIdVcvtsd2ss), xmm(result()), xmm(input(0)), xmm(input(0)));
  } else if (isFloating(to)) {
    vxorps(kScratchXmm, kScratchXmm, kScratchXmm);  // The conversion keeps part of a register, and would wait for it.
    emit(byWidth(to, Inst::kIdVcvtsi2ss, Inst::kIdVcvtsi2sd), xmm(result()), kScratchXmm, inputGp(0));
  } else if (isFloating(from)) {
    // What does not fit becomes the least number, the only one that overflows here.
    Label done = newLabel();
    emit(byWidth(from, Inst::kIdVcvttss2si, Inst::kIdVcvttsd2si), resultGp(), xmm(input(0)));
    cmp(resultGp(), 1);
    jo(slowPath(done));
    bind(done);
  } else if (to == Type::kInt || node_->immediate != 0) {
    mov(resultGp().r32(), reg32(input(0).gpr()));
  } else if (node_->input(0)->range.low >= 0) {
    move(node_, input(0), result());
  } else {
    movsxd(resultGp(), inputGp(0));
  }
}

void Generator::emitConversionOverflow() {
  vxorps(kScratchXmm, kScratchXmm, kScratchXmm);
  moveImmediate(kScratchRegister, isWide(node_->type) ? INT64_MAX : INT32_MAX);
  moveImmediate(kSecondScratchRegister, 0);
  emit(byWidth(node_->input(0)->type, Inst::kIdVucomiss, Inst::kIdVucomisd), xmm(input(0)), kScratchXmm);
  cmova(resultGp(), gp(kScratchRegister, node_->type));
  cmovp(resultGp(), gp(kSecondScratchRegister, node_->type));
}

void Generator::emitThreeWayCompare() {
  Type type = node_->input(0)->type;
  if (isFloating(type)) {
    // NaN sets the flags of "below", so the operands are exchanged if it is to count as greater.
    bool exchanged = node_->immediate > 0;
    emit(byWidth(type, Inst::kIdVucomiss, Inst::kIdVucomisd), xmm(input(exchanged ? 1 : 0)),
         xmm(input(exchanged ? 0 : 1)));
    seta(exchanged ? x86::r11b : x86::r10b);
    setb(exchanged ? x86::r10b : x86::r11b);
  } else {
    cmp(inputGp(0), inputGp(1));
    setg(x86::r10b);
    setl(x86::r11b);
  }
  sub(x86::r10b, x86::r11b);
  movsx(resultGp(), x86::r10b);
}

}  // namespace siphon::jit
