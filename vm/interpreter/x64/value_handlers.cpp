// Constants, locals, the operand stack and arithmetic.
#include "vm/interpreter/x64/interpreter_generator.h"

namespace siphon::interpreter {

using namespace asmjit::x86;

namespace {

/// The families of loads and stores have a member for each of int, long, float, double and reference.
constexpr int kLocalTypes = 5;
constexpr int kImplicitLocals = 4;

/// For a value of one or two slots.
Gp sized(const Gpq& reg, int slots) { return slots == 2 ? Gp(reg) : Gp(reg.r32()); }

}  // namespace

void InterpreterGenerator::emitConstants() {
  beginHandler(Opcode::kNop);
  finish();

  auto emitConstant = [this](Opcode opcode, Value value) {
    beginHandler(opcode);
    moveImmediate(Gpr::kRax, value.bits);
    mov(operand(-1), rax);
    finish();
  };
  emitConstant(Opcode::kAconstNull, {});
  for (int i = -1; i <= 5; i++) emitConstant(nth(Opcode::kIconst0, i), Value::ofInt(i));
  for (int i = 0; i <= 1; i++) emitConstant(nth(Opcode::kLconst0, i), Value::ofLong(i));
  for (int i = 0; i <= 2; i++) emitConstant(nth(Opcode::kFconst0, i), Value::ofFloat(static_cast<float>(i)));
  for (int i = 0; i <= 1; i++) emitConstant(nth(Opcode::kDconst0, i), Value::ofDouble(i));

  beginHandler(Opcode::kBipush);
  movsx(eax, byte_ptr(kPc, 1));
  mov(operand(-1), rax);
  finish();

  beginHandler(Opcode::kSipush);
  mov(eax, dword_ptr(kPc, 1));
  bswap(eax);
  sar(eax, 16);
  mov(operand(-1), rax);
  finish();

  for (Opcode opcode : {Opcode::kLdc, Opcode::kLdcW, Opcode::kLdc2W}) {
    beginHandler(opcode);
    loadLinkedSite(eax);
    mov(sized(rax, info().pushes), ptr(rax));
    mov(operand(-1), rax);
    finish();
  }
}

void InterpreterGenerator::emitLocals() {
  auto emitAccess = [this](Opcode opcode, const Mem& slot) {
    beginHandler(opcode);
    if (slot.hasIndex()) movzx(ecx, byte_ptr(kPc, 1));
    bool isLoad = info().pushes > 0;
    mov(rax, isLoad ? slot : operand(info().pops - 1));
    mov(isLoad ? operand(-1) : slot, rax);
    finish();
  };
  for (int type = 0; type < kLocalTypes; type++) {
    emitAccess(nth(Opcode::kIload, type), local(rcx));
    emitAccess(nth(Opcode::kIstore, type), local(rcx));
    for (int index = 0; index < kImplicitLocals; index++) {
      emitAccess(nth(Opcode::kIload0, type * kImplicitLocals + index), local(index));
      emitAccess(nth(Opcode::kIstore0, type * kImplicitLocals + index), local(index));
    }
  }

  beginHandler(Opcode::kIinc);
  movzx(ecx, byte_ptr(kPc, 1));
  movsx(eax, byte_ptr(kPc, 2));
  add(eax, local(rcx));
  mov(local(rcx), rax);
  finish();
}

void InterpreterGenerator::emitWide() {
  beginHandler(Opcode::kWide);
  movzx(edx, byte_ptr(kPc, 1));
  movzx(ecx, word_ptr(kPc, 2));
  rol(cx, 8);
  auto emitCase = [this](Opcode opcode, std::function<void()> body) {
    cmp(edx, opcode);
    je(outOfLine(std::move(body)));
  };
  emitCase(Opcode::kIinc, [this] {
    mov(eax, dword_ptr(kPc, 2));
    bswap(eax);
    cwde();
    add(eax, local(rcx));
    mov(local(rcx), rax);
    dispatch(6);
  });
  for (int type = 0; type < kLocalTypes; type++) {
    int slots = classfile::opcodeInfo(nth(Opcode::kIload, type)).pushes;
    emitCase(nth(Opcode::kIload, type), [this, slots] {
      mov(rax, local(rcx));
      mov(operand(-1), rax);
      moveTop(slots);
      dispatch(4);
    });
    emitCase(nth(Opcode::kIstore, type), [this, slots] {
      mov(rax, operand(slots - 1));
      mov(local(rcx), rax);
      moveTop(-slots);
      dispatch(4);
    });
  }
  jumpToLocalAddress();  // Only ret is left.
}

void InterpreterGenerator::emitStackShuffles() {
  for (Opcode opcode : {Opcode::kPop, Opcode::kPop2}) {
    beginHandler(opcode);
    finish();
  }

  constexpr std::array kHeld = {rax, rcx, rdx, rsi};
  for (Opcode opcode :
       {Opcode::kDup, Opcode::kDupX1, Opcode::kDupX2, Opcode::kDup2, Opcode::kDup2X1, Opcode::kDup2X2}) {
    beginHandler(opcode);
    int depth = info().pops;
    int copies = info().pushes - depth;
    for (int i = 0; i < depth; i++) mov(kHeld[i], operand(i));
    for (int i = 0; i < depth; i++) mov(operand(i - copies), kHeld[i]);
    for (int i = 0; i < copies && depth > copies; i++) mov(operand(depth - copies + i), kHeld[i]);
    finish();
  }

  beginHandler(Opcode::kSwap);
  mov(rax, operand(0));
  mov(rcx, operand(1));
  mov(operand(1), rax);
  mov(operand(0), rcx);
  finish();
}

void InterpreterGenerator::emitIntegerArithmetic() {
  // The long form of each follows the int form.
  constexpr std::pair<Opcode, Inst::Id> kBinary[] = {{Opcode::kIadd, Inst::kIdAdd},  {Opcode::kIsub, Inst::kIdSub},
                                                     {Opcode::kImul, Inst::kIdImul}, {Opcode::kIand, Inst::kIdAnd},
                                                     {Opcode::kIor, Inst::kIdOr},    {Opcode::kIxor, Inst::kIdXor}};
  constexpr std::pair<Opcode, Inst::Id> kShifts[] = {
      {Opcode::kIshl, Inst::kIdShl}, {Opcode::kIshr, Inst::kIdSar}, {Opcode::kIushr, Inst::kIdShr}};
  for (int slots : {1, 2}) {
    Gp value = sized(rax, slots);
    auto emitOperation = [&](Opcode intForm, Inst::Id instruction, const asmjit::Operand& right) {
      beginHandler(nth(intForm, slots - 1));
      if (right.isReg()) mov(ecx, operand(0, 4));
      mov(value, operand(info().pops - 1, value.size()));
      right.isNone() ? emit(instruction, value) : emit(instruction, value, right);
      mov(operand(info().pops - 1), rax);
      finish();
    };
    for (auto [opcode, instruction] : kBinary) emitOperation(opcode, instruction, operand(slots - 1, value.size()));
    for (auto [opcode, instruction] : kShifts) emitOperation(opcode, instruction, cl);
    emitOperation(Opcode::kIneg, Inst::kIdNeg, {});
    emitDivision(nth(Opcode::kIdiv, slots - 1));
    emitDivision(nth(Opcode::kIrem, slots - 1));
  }
}

void InterpreterGenerator::emitDivision(Opcode opcode) {
  beginHandler(opcode);
  int slots = info().pushes;
  Gp dividend = sized(rax, slots);
  Gp divisor = sized(rcx, slots);
  Label done = newLabel();
  mov(rax, operand(2 * slots - 1));
  mov(rcx, operand(slots - 1));
  test(divisor, divisor);
  jz(divisionByZero_);
  cmp(divisor, -1);
  je(outOfLine([=, this] {  // The processor traps on the smallest number divided by -1.
    neg(dividend);
    xor_(edx, edx);
    jmp(done);
  }));
  slots == 2 ? cqo() : cdq();
  idiv(divisor);
  bind(done);
  mov(operand(2 * slots - 1), opcode == Opcode::kIdiv || opcode == Opcode::kLdiv ? rax : rdx);
  finish();
}

void InterpreterGenerator::emitFloatArithmetic() {
  struct Operation {
    Opcode floatForm;  // The double form follows it.
    Inst::Id instructions[2];
  };
  constexpr Operation kOperations[] = {{Opcode::kFadd, {Inst::kIdAddss, Inst::kIdAddsd}},
                                       {Opcode::kFsub, {Inst::kIdSubss, Inst::kIdSubsd}},
                                       {Opcode::kFmul, {Inst::kIdMulss, Inst::kIdMulsd}},
                                       {Opcode::kFdiv, {Inst::kIdDivss, Inst::kIdDivsd}}};
  for (int slots : {1, 2}) {
    uint32_t size = 4 * slots;
    Mem left = operand(2 * slots - 1);
    for (const Operation& operation : kOperations) {
      beginHandler(nth(operation.floatForm, slots - 1));
      mov(rax, left);  // A store reaches a load sooner if both use the same kind of register.
      mov(rcx, operand(slots - 1));
      movq(xmm0, rax);
      movq(xmm1, rcx);
      emit(operation.instructions[slots - 1], xmm0, xmm1);
      movq(rax, xmm0);
      mov(left, rax);
      finish();
    }

    beginHandler(nth(Opcode::kFrem, slots - 1));
    floatingRemainder(operand(2 * slots - 1, size), operand(slots - 1, size));
    finish();

    beginHandler(nth(Opcode::kFneg, slots - 1));
    mov(rax, operand(slots - 1));
    btc(rax, 8 * size - 1);
    mov(operand(slots - 1), rax);
    finish();
  }
}

void InterpreterGenerator::emitConversions() {
  struct Conversion {
    Opcode opcode;
    Inst::Id instruction;
    uint32_t sourceSize;
  };
  constexpr Conversion kToInteger[] = {{Opcode::kI2l, Inst::kIdMovsxd, 4},
                                       {Opcode::kL2i, Inst::kIdMov, 4},
                                       {Opcode::kI2b, Inst::kIdMovsx, 1},
                                       {Opcode::kI2c, Inst::kIdMovzx, 2},
                                       {Opcode::kI2s, Inst::kIdMovsx, 2}};
  for (auto [opcode, instruction, sourceSize] : kToInteger) {
    beginHandler(opcode);
    emit(instruction, sized(rax, info().pushes), operand(info().pops - 1, sourceSize));
    mov(operand(info().pops - 1), rax);
    finish();
  }
  constexpr Conversion kToFloat[] = {{Opcode::kI2f, Inst::kIdCvtsi2ss, 4}, {Opcode::kI2d, Inst::kIdCvtsi2sd, 4},
                                     {Opcode::kL2f, Inst::kIdCvtsi2ss, 8}, {Opcode::kL2d, Inst::kIdCvtsi2sd, 8},
                                     {Opcode::kF2d, Inst::kIdCvtss2sd, 4}, {Opcode::kD2f, Inst::kIdCvtsd2ss, 8}};
  for (auto [opcode, instruction, sourceSize] : kToFloat) {
    beginHandler(opcode);
    xorps(xmm0, xmm0);
    emit(instruction, xmm0, operand(info().pops - 1, sourceSize));
    movsd(operand(info().pops - 1), xmm0);
    finish();
  }
  for (Opcode opcode : {Opcode::kF2i, Opcode::kF2l, Opcode::kD2i, Opcode::kD2l}) emitFloatToInteger(opcode);
}

void InterpreterGenerator::emitFloatToInteger(Opcode opcode) {
  beginHandler(opcode);
  bool fromDouble = info().pops == 2;
  Gp result = sized(rax, info().pushes);
  Label done = newLabel();
  movsd(xmm0, operand(info().pops - 1));
  emit(fromDouble ? Inst::kIdCvttsd2si : Inst::kIdCvttss2si, result, xmm0);
  // The processor gives the smallest number for NaN and for all that is out of range.
  cmp(result, 1);
  jo(outOfLine([=, this] {
    xor_(ecx, ecx);
    xorps(xmm1, xmm1);
    emit(fromDouble ? Inst::kIdUcomisd : Inst::kIdUcomiss, xmm0, xmm1);
    cmovp(rax, rcx);
    jbe(done);
    not_(result);
    jmp(done);
  }));
  bind(done);
  mov(operand(info().pops - 1), rax);
  finish();
}

void InterpreterGenerator::emitComparisons() {
  beginHandler(Opcode::kLcmp);
  xor_(eax, eax);
  xor_(ecx, ecx);
  mov(rdx, operand(3));
  cmp(rdx, operand(1));
  setg(al);
  setl(cl);
  sub(eax, ecx);
  mov(operand(3), rax);
  finish();

  // An unordered comparison reads as "below". The g forms want it the other way, so they compare in reverse.
  for (Opcode opcode : {Opcode::kFcmpl, Opcode::kFcmpg, Opcode::kDcmpl, Opcode::kDcmpg}) {
    beginHandler(opcode);
    int slots = info().pops / 2;
    bool reversed = opcode == Opcode::kFcmpg || opcode == Opcode::kDcmpg;
    xor_(eax, eax);
    movsd(reversed ? xmm1 : xmm0, operand(2 * slots - 1));
    movsd(reversed ? xmm0 : xmm1, operand(slots - 1));
    emit(slots == 2 ? Inst::kIdUcomisd : Inst::kIdUcomiss, xmm0, xmm1);
    seta(al);
    sbb(eax, 0);
    if (reversed) neg(eax);
    mov(operand(2 * slots - 1), rax);
    finish();
  }
}

}  // namespace siphon::interpreter
