#include "vm/jit/x64/vector_steps.h"

#include "vm/jit/x64/lower.h"

namespace siphon::jit {

using Inst = x86::Inst::Id;

/// An instruction for each kind of lane.
struct VectorSteps::Forms {
  Inst ofByte = Inst::kIdNone;
  Inst ofShort = Inst::kIdNone;
  Inst ofInt = Inst::kIdNone;
  Inst ofLong = Inst::kIdNone;
  Inst ofFloat = Inst::kIdNone;
  Inst ofDouble = Inst::kIdNone;

  static const Forms& of(Op op);
  static const Forms kBroadcast, kEqual, kGreater, kBlend;
};

#define SIPHON_FORMS(b, w, d, q, s, p) \
  Forms { Inst::kId##b, Inst::kId##w, Inst::kId##d, Inst::kId##q, Inst::kId##s, Inst::kId##p }

const VectorSteps::Forms& VectorSteps::Forms::of(Op op) {
  // clang-format off
  static constexpr std::pair<Op, Forms> kTable[] = {
      {Op::kAdd,          SIPHON_FORMS(Vpaddb,  Vpaddw,  Vpaddd,   Vpaddq,   Vaddps,  Vaddpd)},
      {Op::kSub,          SIPHON_FORMS(Vpsubb,  Vpsubw,  Vpsubd,   Vpsubq,   Vsubps,  Vsubpd)},
      {Op::kMul,          SIPHON_FORMS(None,    Vpmullw, Vpmulld,  Vpmullq,  Vmulps,  Vmulpd)},
      {Op::kDiv,          SIPHON_FORMS(None,    None,    None,     None,     Vdivps,  Vdivpd)},
      {Op::kMin,          SIPHON_FORMS(Vpminsb, Vpminsw, Vpminsd,  Vpminsq,  Vminps,  Vminpd)},
      {Op::kMax,          SIPHON_FORMS(Vpmaxsb, Vpmaxsw, Vpmaxsd,  Vpmaxsq,  Vmaxps,  Vmaxpd)},
      {Op::kAbs,          SIPHON_FORMS(Vpabsb,  Vpabsw,  Vpabsd,   Vpabsq,   None,    None)},
      {Op::kAnd,          SIPHON_FORMS(Vandps,  Vandps,  Vandps,   Vandps,   Vandps,  Vandps)},
      {Op::kOr,           SIPHON_FORMS(Vorps,   Vorps,   Vorps,    Vorps,    Vorps,   Vorps)},
      {Op::kXor,          SIPHON_FORMS(Vxorps,  Vxorps,  Vxorps,   Vxorps,   Vxorps,  Vxorps)},
      {Op::kShl,          SIPHON_FORMS(None,    Vpsllw,  Vpslld,   Vpsllq,   Vpslld,  Vpsllq)},
      {Op::kShr,          SIPHON_FORMS(None,    Vpsraw,  Vpsrad,   Vpsraq,   None,    None)},
      {Op::kUshr,         SIPHON_FORMS(None,    Vpsrlw,  Vpsrld,   Vpsrlq,   None,    None)},
      {Op::kRotateLeft,   SIPHON_FORMS(None,    None,    Vprold,   Vprolq,   None,    None)},
      {Op::kBitCount,     SIPHON_FORMS(None,    None,    Vpopcntd, Vpopcntq, None,    None)},
      {Op::kLeadingZeros, SIPHON_FORMS(None,    None,    Vplzcntd, Vplzcntq, None,    None)},
      {Op::kSqrt,         SIPHON_FORMS(None,    None,    None,     None,     Vsqrtps, Vsqrtpd)},
  };
  // clang-format on
  return std::ranges::find(kTable, op, &std::pair<Op, Forms>::first)->second;
}

const VectorSteps::Forms VectorSteps::Forms::kBroadcast =
    SIPHON_FORMS(Vpbroadcastb, Vpbroadcastw, Vpbroadcastd, Vpbroadcastq, Vpbroadcastd, Vpbroadcastq);
const VectorSteps::Forms VectorSteps::Forms::kEqual =
    SIPHON_FORMS(Vpcmpeqb, Vpcmpeqw, Vpcmpeqd, Vpcmpeqq, Vcmpps, Vcmppd);
const VectorSteps::Forms VectorSteps::Forms::kGreater =
    SIPHON_FORMS(Vpcmpgtb, Vpcmpgtw, Vpcmpgtd, Vpcmpgtq, Vcmpps, Vcmppd);
const VectorSteps::Forms VectorSteps::Forms::kBlend =
    SIPHON_FORMS(Vpblendmb, Vpblendmw, Vpblendmd, Vpblendmq, Vpblendmd, Vpblendmq);

#undef SIPHON_FORMS

bool hasVectorForm(const Node* node, int intSize, bool isWideSet) {
  if (node->inputs.empty()) return false;
  Type operand = node->input(0)->type;
  // A narrow lane has only the low bits of its int. An op that looks at the others needs them to be the sign's.
  auto isWhole = [=](const Node* value) {
    return intSize == 4 || value->range.isWithin(IntRange::of(intSize == 1 ? BasicType::kByte : BasicType::kShort));
  };
  switch (node->op) {
    case Op::kAdd:
    case Op::kSub:
    case Op::kNeg:
    case Op::kAnd:
    case Op::kOr:
    case Op::kXor:
    case Op::kNarrow:
      return true;
    case Op::kMul:
      return intSize > 1;
    case Op::kAbs:
      return isWhole(node->input(0));
    case Op::kMin:
    case Op::kMax:
      return isWhole(node->input(0)) && isWhole(node->input(1));
    case Op::kShl:
    case Op::kShr:
    case Op::kUshr:
      if (node->block->loop->defines(node->input(1))) return intSize == 4 && node->type == Type::kInt;
      if (intSize == 4) return true;
      if (node->op == Op::kUshr) return intSize == 2 && node->input(0)->range.isWithin(IntRange::of(BasicType::kChar));
      return intSize == 2 && (node->op == Op::kShl || isWhole(node->input(0)));
    case Op::kSelect:
      if (operand == Type::kRef || !isWhole(node->input(0)) || !isWhole(node->input(1))) return false;
      return (isWideSet || isWide(operand) == isWide(node->type)) &&
             (isFloating(operand) || node->cond <= Cond::kLessOrEqual);
    case Op::kRotateLeft:
    case Op::kSqrt:
    case Op::kRound:
    case Op::kMultiplyAdd:
    case Op::kBitcast:
      return intSize == 4;
    case Op::kDiv:
      return isFloating(node->type);
    case Op::kBitCount:
    case Op::kLeadingZeros:
    case Op::kByteSwap:
      return intSize == 4 && isWideSet;
    case Op::kConvert:
      return isWideSet || (isFloating(node->type) ? operand != Type::kLong : !isFloating(operand));
    default:
      return false;
  }
}

namespace {

/// The last one takes turns, if there are more addresses.
constexpr x86::Gpq kAddressRegisters[] = {x86::rax, x86::rcx, x86::rdx, x86::rsi, x86::rdi, x86::r8, x86::r9};
constexpr size_t kLastAddress = std::size(kAddressRegisters) - 1;

/// Its mask has a bit for each element.
Inst moveOf(int elementSize, bool isMasked) {
  if (isMasked && elementSize < 4) return elementSize == 1 ? Inst::kIdVmovdqu8 : Inst::kIdVmovdqu16;
  return elementSize == 8 ? Inst::kIdVmovupd : Inst::kIdVmovups;
}

}  // namespace

void VectorSteps::loadAddresses() {
  for (size_t i = 0; i < std::min(program_.addresses.size(), kLastAddress + 1); i++)
    masm_.mov(kAddressRegisters[i], argumentSlot(program_.addresses[i]));
}

x86::Mem VectorSteps::addressOf(const Step& access) {
  size_t number = std::min<size_t>(access.input, kLastAddress);
  if (number == kLastAddress && program_.addresses.size() > kLastAddress + 1)
    masm_.mov(kAddressRegisters[number], argumentSlot(program_.addresses[access.input]));
  uint32_t size = classfile::sizeInBytes(access.access);
  return x86::ptr(kAddressRegisters[number], kIndex, std::countr_zero(size),
                  static_cast<int32_t>(access.immediate + elementsAhead * size), size * program_.lanes);
}

asmjit::InstId VectorSteps::form(const Forms& forms, Type type) const {
  if (isFloating(type)) return isWide(type) ? forms.ofDouble : forms.ofFloat;
  int size = laneSize(type);
  return size == 1 ? forms.ofByte : size == 2 ? forms.ofShort : size == 4 ? forms.ofInt : forms.ofLong;
}

x86::Vec VectorSteps::vector(int number, Type type) const {
  int bytes = program_.lanes * laneSize(type);
  return bytes == 64   ? x86::Vec(x86::zmm(number))
         : bytes == 32 ? x86::Vec(x86::ymm(number))
                       : x86::Vec(x86::xmm(number));
}

void VectorSteps::clear(const x86::Vec& target) { masm_.vpxor(target.xmm(), target.xmm(), target.xmm()); }

void VectorSteps::setAllBits(const x86::Vec& target) {
  if (program_.usesMasks) {
    clear(target);  // The next instruction would wait for what the register held.
    masm_.emit(Inst::kIdVpternlogd, target, target, target, 0xFF);
  } else {
    masm_.emit(Inst::kIdVpcmpeqd, target, target, target);
  }
}

x86::Vec VectorSteps::signsOf(const x86::Vec& value) {
  x86::Vec signs = temporaryLike(value);
  clear(signs);
  masm_.emit(Inst::kIdVpcmpgtq, signs, signs, value);
  return signs;
}

void VectorSteps::broadcast(const x86::Vec& result, Type type, x86::Mem value) {
  value.setSize(laneSize(type));
  masm_.emit(form(Forms::kBroadcast, type), result, value);
}

void VectorSteps::binary(Op op, Type type, const x86::Vec& result, const x86::Vec& left, const x86::Vec& right) {
  bool lacksInstruction = type == Type::kLong && !program_.usesMasks;
  if ((isFloating(type) || lacksInstruction) && (op == Op::kMin || op == Op::kMax))
    return emitExtreme(op, type, result, left, right);
  if (lacksInstruction && op == Op::kMul) return emitLongProduct(result, left, right);
  masm_.emit(form(Forms::of(op), type), result, left, right);
}

void VectorSteps::emit(const Step& step) {
  if (step.op == Op::kLoadElement) return emitLoad(step, addressOf(step));
  if (step.op == Op::kStoreElement) return emitStore(step, addressOf(step));
  if (step.op == Op::kParameter) return broadcast(vector(step.result, step.type), step.type, argumentSlot(step.input));
  Type type = step.type;
  x86::Vec result = vector(step.result, type);
  x86::Vec first = vector(step.operands[0], step.operandType);
  switch (step.op) {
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
    case Op::kByteSwap:
      return emitByteSwap(type, result, first);
    case Op::kBitCount:
    case Op::kLeadingZeros:
      return emitCount(step, result, first);
    case Op::kConvert:
      return emitConvert(step, result, first);
    case Op::kSelect:
      return emitSelect(step, result, first);
    case Op::kSqrt:
      masm_.emit(form(Forms::of(step.op), type), result, first);
      return;
    case Op::kRound:
      masm_.emit(program_.usesMasks ? Inst::kIdVrndscalepd : Inst::kIdVroundpd, result, first, step.immediate);
      return;
    case Op::kMultiplyAdd:
      masm_.emit(Inst::kIdVmovaps, result, vector(step.operands[2], type));
      masm_.emit(isWide(type) ? Inst::kIdVfmadd231pd : Inst::kIdVfmadd231ps, result, first,
                 vector(step.operands[1], type));
      return;
    case Op::kBitcast:
      masm_.emit(Inst::kIdVmovaps, result, first);
      return;
    default:
      return binary(step.op, type, result, first, vector(step.operands[1], type));
  }
}

void VectorSteps::emitLoad(const Step& step, const x86::Mem& address) {
  int size = classfile::sizeInBytes(step.access);
  Inst widening = program_.intSize == 2             ? Inst::kIdVpmovsxbw
                  : size == 1                       ? Inst::kIdVpmovsxbd
                  : step.access == BasicType::kChar ? Inst::kIdVpmovzxwd
                                                    : Inst::kIdVpmovsxwd;
  if (mask) masked().z();
  masm_.emit(size == laneSize(step.type) ? moveOf(size, mask.has_value()) : widening, vector(step.result, step.type),
             address);
}

void VectorSteps::emitStore(const Step& step, const x86::Mem& address) {
  int size = classfile::sizeInBytes(step.access);
  x86::Vec value = vector(step.operands[0], step.operandType);
  if (blend) {
    x86::Vec old = temporaryLike(value);
    masm_.emit(Inst::kIdVmovups, old, address);
    masm_.emit(Inst::kIdVpblendvb, old, blend->second ? old : value, blend->second ? value : old,
               x86::ymm(blend->first));
    value = old;
  }
  if (size == laneSize(step.operandType)) {
    masked().emit(moveOf(size, mask.has_value()), address, value);
    return;
  }
  if (program_.usesMasks) {
    masked().emit(program_.intSize == 2 ? Inst::kIdVpmovwb
                  : size == 1           ? Inst::kIdVpmovdb
                                        : Inst::kIdVpmovdw,
                  address, value);
    return;
  }
  // Packing saturates, so each lane is first brought into the signed range.
  x86::Vec packed = temporaryLike(value);
  emitNarrow(packed, value, size == 1 ? BasicType::kByte : BasicType::kShort);
  masm_.emit(program_.intSize == 2 ? Inst::kIdVpacksswb : Inst::kIdVpackssdw, packed, packed, packed);
  if (packed.isYmm()) masm_.vpermq(packed.ymm(), packed.ymm(), 0b1000);
  if (program_.intSize == 4 * size) masm_.vpacksswb(packed.xmm(), packed.xmm(), packed.xmm());
  masm_.emit(address.size() == 4   ? Inst::kIdVmovd
             : address.size() == 8 ? Inst::kIdVmovq
                                   : Inst::kIdVmovups,
             address, packed.xmm());
}

/// The floating instructions give their second operand if both are zeros or one is NaN. Java orders the zeros, and
/// gives the NaN.
void VectorSteps::emitExtreme(Op op, Type type, const x86::Vec& result, const x86::Vec& left, const x86::Vec& right) {
  if (type == Type::kLong) {
    masm_.emit(Inst::kIdVpcmpgtq, result, op == Op::kMin ? left : right, op == Op::kMin ? right : left);
    masm_.emit(Inst::kIdVblendvps, result, left, right, result);
    return;
  }
  asmjit::InstId compare = form(Forms::kEqual, type);
  constexpr int kUnordered = static_cast<int>(x86::VCmpImm::kUNORD_Q);
  if (program_.usesMasks) {
    constexpr int kSignOfResult = 0b0100;
    masm_.emit(isWide(type) ? Inst::kIdVrangepd : Inst::kIdVrangeps, result, left, right,
               kSignOfResult | (op == Op::kMax ? 1 : 0));
    masm_.emit(compare, x86::k1, left, right, kUnordered);
    masm_.k(x86::k1).emit(form(Forms::of(Op::kAdd), type), result, left, right);
    return;
  }
  x86::Vec other = temporaryLike(result);
  masm_.emit(form(Forms::of(op), type), result, left, right);
  masm_.emit(form(Forms::of(op), type), other, right, left);
  binary(op == Op::kMin ? Op::kOr : Op::kAnd, type, result, result, other);
  for (const x86::Vec& operand : {right, left}) {
    masm_.emit(compare, other, operand, operand, kUnordered);
    masm_.emit(Inst::kIdVblendvps, result, result, operand, other);
  }
}

/// From the products of their halves.
void VectorSteps::emitLongProduct(const x86::Vec& result, const x86::Vec& left, const x86::Vec& right) {
  x86::Vec crosswise = temporaryLike(result);
  masm_.emit(Inst::kIdVpsrlq, crosswise, left, 32);
  masm_.emit(Inst::kIdVpmuludq, crosswise, crosswise, right);
  masm_.emit(Inst::kIdVpsrlq, result, right, 32);
  masm_.emit(Inst::kIdVpmuludq, result, result, left);
  masm_.emit(Inst::kIdVpaddq, crosswise, crosswise, result);
  masm_.emit(Inst::kIdVpsllq, crosswise, crosswise, 32);
  masm_.emit(Inst::kIdVpmuludq, result, left, right);
  masm_.emit(Inst::kIdVpaddq, result, result, crosswise);
}

void VectorSteps::emitShift(const Step& step, const x86::Vec& result, const x86::Vec& value) {
  if (step.op == Op::kRotateLeft && !program_.usesMasks) {
    x86::Vec low = temporaryLike(result);
    masm_.emit(form(Forms::of(Op::kUshr), step.type), low, value, (isWide(step.type) ? 64 : 32) - step.immediate);
    masm_.emit(form(Forms::of(Op::kShl), step.type), result, value, step.immediate);
    binary(Op::kOr, step.type, result, result, low);
  } else if (step.operands[1] < 0) {
    // The instructions read 16 bytes, but the count is the first 8.
    x86::Mem fromInput = argumentSlot(step.input);
    fromInput.setSize(16);
    asmjit::Operand count = step.input != 0 ? asmjit::Operand(fromInput) : asmjit::Imm(step.immediate);
    if (step.op == Op::kShr && step.type == Type::kLong && !program_.usesMasks) {
      x86::Vec signs = signsOf(value);
      binary(Op::kXor, step.type, result, value, signs);
      masm_.emit(Inst::kIdVpsrlq, result, result, count);
      binary(Op::kXor, step.type, result, result, signs);
    } else {
      masm_.emit(form(Forms::of(step.op), step.type), result, value, count);
    }
  } else {
    // Java takes the count modulo 32, and these instructions do not.
    masm_.emit(Inst::kIdVpslld, result, vector(step.operands[1], Type::kInt), 27);
    masm_.emit(Inst::kIdVpsrld, result, result, 27);
    Inst shift = step.op == Op::kShl ? Inst::kIdVpsllvd : step.op == Op::kUshr ? Inst::kIdVpsrlvd : Inst::kIdVpsravd;
    masm_.emit(shift, result, value, result);
  }
}

void VectorSteps::emitSignChange(const Step& step, const x86::Vec& result, const x86::Vec& value) {
  if (isFloating(step.type)) {
    setAllBits(result);
    masm_.emit(form(Forms::of(Op::kShl), step.type), result, result, isWide(step.type) ? 63 : 31);
    masm_.emit(step.op == Op::kNeg ? Inst::kIdVxorps : Inst::kIdVandnps, result, result, value);
  } else if (step.op == Op::kNeg) {
    clear(result);
    binary(Op::kSub, step.type, result, result, value);
  } else if (step.type == Type::kLong && !program_.usesMasks) {
    x86::Vec signs = signsOf(value);
    binary(Op::kXor, step.type, result, value, signs);
    binary(Op::kSub, step.type, result, result, signs);
  } else {
    masm_.emit(form(Forms::of(Op::kAbs), step.type), result, value);
  }
}

void VectorSteps::emitNarrow(const x86::Vec& result, const x86::Vec& value, BasicType type) {
  int unused = 8 * (program_.intSize - classfile::sizeInBytes(type));
  if (unused <= 0) {
    masm_.emit(Inst::kIdVmovaps, result, value);
    return;
  }
  masm_.emit(form(Forms::of(Op::kShl), Type::kInt), result, value, unused);
  masm_.emit(form(Forms::of(type == BasicType::kChar ? Op::kUshr : Op::kShr), Type::kInt), result, result, unused);
}

/// Exchanges the bytes of each pair, then the pairs, then for a long its halves.
void VectorSteps::emitByteSwap(Type type, const x86::Vec& result, const x86::Vec& value) {
  masm_.emit(Inst::kIdVpshldw, result, value, value, 8);
  masm_.emit(Inst::kIdVprold, result, result, 16);
  if (isWide(type)) masm_.emit(Inst::kIdVprolq, result, result, 32);
}

void VectorSteps::emitCount(const Step& step, const x86::Vec& result, const x86::Vec& value) {
  x86::Vec counts = vector(step.result, step.operandType);
  masm_.emit(form(Forms::of(step.op), step.operandType), counts, value);
  if (isWide(step.operandType)) masm_.emit(Inst::kIdVpmovqd, result, counts);
}

void VectorSteps::emitConvert(const Step& step, const x86::Vec& result, const x86::Vec& value) {
  if (isFloating(step.operandType) && !isFloating(step.type)) return emitTruncation(step, result, value);
  if (step.operandType == Type::kLong && !program_.usesMasks) {
    masm_.vpshufd(result.ymm(), value.ymm(), 0b1000);
    masm_.vpermq(result.ymm(), result.ymm(), 0b1000);
    return;
  }
  constexpr Forms kFromInt{.ofLong = Inst::kIdVpmovsxdq, .ofFloat = Inst::kIdVcvtdq2ps, .ofDouble = Inst::kIdVcvtdq2pd};
  constexpr Forms kFromLong{.ofInt = Inst::kIdVpmovqd, .ofFloat = Inst::kIdVcvtqq2ps, .ofDouble = Inst::kIdVcvtqq2pd};
  constexpr Forms kFromFloating{.ofFloat = Inst::kIdVcvtpd2ps, .ofDouble = Inst::kIdVcvtps2pd};
  const Forms& forms = isFloating(step.operandType) ? kFromFloating : isWide(step.operandType) ? kFromLong : kFromInt;
  masm_.emit(form(forms, step.type), result, value);
}

/// The instructions give the least number for all that does not fit. Java gives 0 for NaN, and the greatest above.
void VectorSteps::emitTruncation(const Step& step, const x86::Vec& result, const x86::Vec& value) {
  constexpr Forms kFromFloat{.ofInt = Inst::kIdVcvttps2dq, .ofLong = Inst::kIdVcvttps2qq};
  constexpr Forms kFromDouble{.ofInt = Inst::kIdVcvttpd2dq, .ofLong = Inst::kIdVcvttpd2qq};
  asmjit::InstId compare = form(Forms::kEqual, step.operandType);
  masm_.emit(compare, x86::k1, value, value, static_cast<int>(x86::VCmpImm::kORD_Q));
  masm_.k(x86::k1).z().emit(form(isWide(step.operandType) ? kFromDouble : kFromFloat, step.type), result, value);
  clear(temporaryLike(value));
  masm_.emit(compare, x86::k1, value, temporaryLike(value), static_cast<int>(x86::VCmpImm::kGT_OQ));
  masm_.k(x86::k1).emit(form(Forms::kGreater, step.type), x86::k1, temporaryLike(result), result);
  constexpr int kComplement = 0x55;
  masm_.k(x86::k1).emit(isWide(step.type) ? Inst::kIdVpternlogq : Inst::kIdVpternlogd, result, result, result,
                        kComplement);
}

void VectorSteps::emitSelect(const Step& step, const x86::Vec& result, const x86::Vec& left) {
  Type type = step.operandType;
  x86::Vec right = vector(step.operands[1], type);
  bool negated = isNegation(step.cond);
  Cond cond = negated ? negate(step.cond) : step.cond;
  asmjit::Operand holds = program_.usesMasks ? asmjit::Operand(x86::k1) : asmjit::Operand(result);
  if (isFloating(type)) {
    auto predicate = cond == Cond::kFloatEqual     ? x86::VCmpImm::kEQ_OQ
                     : cond == Cond::kFloatGreater ? x86::VCmpImm::kGT_OQ
                                                   : x86::VCmpImm::kGE_OQ;
    masm_.emit(form(Forms::kEqual, type), holds, left, right, static_cast<int>(predicate));
  } else {
    masm_.emit(form(cond == Cond::kEqual ? Forms::kEqual : Forms::kGreater, type), holds,
               cond == Cond::kLess ? right : left, cond == Cond::kLess ? left : right);
  }
  x86::Vec otherwise = vector(step.operands[negated ? 2 : 3], step.type);
  x86::Vec ifSet = vector(step.operands[negated ? 3 : 2], step.type);
  if (program_.usesMasks) {
    masm_.k(x86::k1).emit(form(Forms::kBlend, step.type), result, otherwise, ifSet);
  } else {
    masm_.emit(program_.intSize < 4 ? Inst::kIdVpblendvb : Inst::kIdVblendvps, result, otherwise, ifSet, holds);
  }
}

}  // namespace siphon::jit
