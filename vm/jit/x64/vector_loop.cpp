#include "vm/jit/x64/vector_loop.h"

#include <algorithm>

#include "vm/jit/x64/vector_steps.h"

namespace siphon::jit {
namespace {

using Inst = x86::Inst::Id;
using Step = VectorProgram::Step;

constexpr x86::Gpq kIndex = VectorSteps::kIndex;
constexpr x86::Gpq kEnd = x86::r11;
constexpr int kTemporary = VectorSteps::kTemporary;
/// Holds the number of lanes in each lane, if the counter is needed.
constexpr int kStride = VectorProgram::kRegisterCount + 1;

/// An argument slot past the node's inputs.
constexpr int kAllBits = VectorProgram::kFirstInput + VectorProgram::kRegisterCount + VectorProgram::kMaxAddresses;
constexpr int kMinGroupsToAlign = 8;

x86::Mem argument(int index, uint32_t size) {
  return threadField(offsetof(Thread, arguments) + index * sizeof(Value), size);
}

class VectorEmitter {
 public:
  VectorEmitter(MacroAssembler& masm, const VectorProgram& program)
      : masm_(masm), program_(program), steps_(masm, program) {}

  void emit(Type result) {
    Label done = masm_.newLabel();
    if (program_.accumulator >= 0)
      steps_.broadcast(vector(program_.accumulator, result), result, argument(program_.accumulatorStart, 8));
    masm_.mov(kIndex, argument(0, 8));
    masm_.mov(kEnd, argument(1, 8));
    masm_.sub(kEnd, kIndex);
    masm_.jle(done);
    emitSetup();
    if (program_.usesMasks) {
      emitWithEnds(result, done);
    } else {
      masm_.add(kEnd, kIndex);
      emitLoop(result);
    }
    masm_.bind(done);
    if (program_.accumulator >= 0) emitReduction(result);
    masm_.vzeroupper();
  }

 private:
  x86::Vec vector(int number, Type type) const { return steps_.vector(number, type); }

  void emitBody(Type result) {
    for (const Step& step : program_.body) steps_.emit(step);
    if (program_.accumulator >= 0) {
      steps_.masked().emit(isWide(result) ? Inst::kIdVmovapd : Inst::kIdVmovaps, vector(program_.accumulator, result),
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
    masm_.cmp(kIndex, kEnd);
    masm_.jl(loop);
  }

  /// Of as many iterations as kEnd says, which is then lost.
  void emitPartialGroup(Type result) {
    masm_.bzhi(kEnd, argument(kAllBits, 8), kEnd);
    masm_.kmovq(x86::k2, kEnd);
    steps_.mask = x86::k2;
    emitBody(result);
    steps_.mask.reset();
  }

  /// A first, short group brings one access in line with the cache: a store, if there is one.
  void emitAlignment(Type result) {
    auto findStep = [this](Op op) { return std::ranges::find(program_.body, op, &Step::op); };
    auto store = findStep(Op::kStoreElement);
    const Step& aligned = store != program_.body.end() ? *store : *findStep(Op::kLoadElement);
    int shift = std::countr_zero(static_cast<unsigned>(classfile::sizeInBytes(aligned.access)));
    masm_.lea(kEnd, x86::ptr(VectorSteps::kAddressRegisters[aligned.input], kIndex, shift,
                             static_cast<int32_t>(aligned.immediate)));
    masm_.neg(kEnd);
    masm_.shr(kEnd, shift);
    masm_.and_(kEnd, program_.lanes - 1);
    emitPartialGroup(result);
    masm_.popcnt(kEnd, kEnd);
    masm_.add(kIndex, kEnd);
    if (program_.counter >= 0) {
      x86::Vec counter = vector(program_.counter, Type::kInt);
      masm_.emit(Inst::kIdVpbroadcastd, vector(kTemporary, Type::kInt), kEnd.r32());
      masm_.emit(Inst::kIdVpaddd, counter, counter, vector(kTemporary, Type::kInt));
    }
  }

  /// Starts with the number of iterations in kEnd.
  void emitWithEnds(Type result, Label done) {
    Label groups = masm_.newLabel();
    Label last = masm_.newLabel();
    masm_.mov(argument(kAllBits, 8), -1);
    masm_.cmp(kEnd, program_.lanes);
    masm_.jbe(last);
    masm_.cmp(kEnd, kMinGroupsToAlign * program_.lanes);
    masm_.jb(groups);
    emitAlignment(result);
    masm_.bind(groups);
    masm_.mov(kEnd, argument(1, 8));
    masm_.sub(kEnd, program_.lanes - 1);
    emitLoop(result);
    masm_.add(kEnd, program_.lanes - 1);
    masm_.sub(kEnd, kIndex);
    masm_.jz(done);
    masm_.bind(last);
    emitPartialGroup(result);
  }

  void emitSetup() {
    for (const Step& step : program_.setup) {
      steps_.broadcast(vector(step.result, step.type), step.type, argument(step.input, 8));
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
      masm_.mov(VectorSteps::kAddressRegisters[i], argument(program_.addresses[i], 8));
  }

  /// Halves the total until one lane is left. Only that one is of use, so the others may hold anything.
  void emitReduction(Type type) {
    x86::Vec total = vector(program_.accumulator, type);
    x86::Vec combined = vector(program_.accumulator == 0 ? 1 : 0, type);
    x86::Vec upper = vector(kStride, type);
    for (uint32_t half = total.size() / 2; half >= (isWide(type) ? 8U : 4U); half /= 2) {
      if (half == 32) {
        masm_.vextracti64x4(upper.ymm(), total.zmm(), 1);
      } else if (half == 16) {
        masm_.vextracti128(upper.xmm(), total.ymm(), 1);
      } else {
        masm_.vpsrldq(upper.xmm(), total.xmm(), half);
      }
      steps_.binary(program_.reduction, type, combined.ymm(), total.ymm(), upper.ymm());
      std::swap(total, combined);
    }
    masm_.emit(isWide(type) ? Inst::kIdVmovq : Inst::kIdVmovd, isWide(type) ? x86::Gp(x86::rax) : x86::Gp(x86::eax),
               total.xmm());
  }

  MacroAssembler& masm_;
  const VectorProgram& program_;
  VectorSteps steps_;
};

}  // namespace

void emitVectorLoop(MacroAssembler& masm, const VectorProgram& program, Type result) {
  VectorEmitter(masm, program).emit(result);
}

}  // namespace siphon::jit
