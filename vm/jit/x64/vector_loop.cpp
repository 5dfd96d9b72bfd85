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
/// What each group adds to the counter, if that is needed; otherwise free for a blend.
constexpr int kStride = VectorProgram::kRegisterCount + 1;

/// An argument slot past the node's inputs.
constexpr int kAllBits = VectorProgram::kMaxInputs;
constexpr int kMinGroupsToAlign = 8;
constexpr int kMinGroupsToBlend = 32;
constexpr int kBlendBytes = 32;
constexpr size_t kMaxUnrolledSteps = 16;

x86::Mem elementCount() { return argumentSlot(0); }

class VectorEmitter {
 public:
  VectorEmitter(MacroAssembler& masm, const VectorProgram& program)
      : masm_(masm), program_(program), steps_(masm, program) {}

  void emit() {
    masm_.mov(kEnd, elementCount());
    masm_.test(kEnd, kEnd);
    masm_.jz(skipped_);
    emitSetup();
    if (program_.usesMasks) {
      emitWithEnds();
    } else if (const Step* store = storeToAlignByBlending()) {
      emitBetweenBlends(*store);
    } else {
      if (program_.descends) masm_.neg(kEnd);
      emitLoop();
    }
    if (program_.polls) {
      masm_.jmp(done_);
      masm_.bind(interrupted_);
      if (program_.descends) {
        masm_.neg(kIndex);
        masm_.sub(kIndex, program_.lanes - 1);
      }
      masm_.mov(elementCount(), kIndex);
    }
    masm_.bind(done_);
    for (const VectorProgram::Total& total : program_.totals) emitReduction(total);
    masm_.vzeroupper();
    masm_.bind(skipped_);
  }

 private:
  x86::Vec vector(int number, Type type) const { return steps_.vector(number, type); }

  void emitBody() {
    for (const Step& step : program_.body) steps_.emit(step);
    for (const VectorProgram::Total& total : program_.totals) {
      steps_.masked().emit(isWide(total.type) ? Inst::kIdVmovapd : Inst::kIdVmovaps,
                           vector(total.accumulator, total.type), vector(total.next, total.type));
    }
  }

  void advance(const VectorProgram::Counter& counter, int byRegister) {
    x86::Vec values = vector(counter.vectorRegister, Type::kInt);
    masm_.emit(Inst::kIdVpaddd, values, values, vector(byRegister, Type::kInt));
  }

  int64_t distanceOf(int groups) const {
    return int64_t{groups} * (program_.descends ? -program_.lanes : program_.lanes);
  }

  void jumpIfAnyLeft(bool outcome, Label target) {
    x86::CondCode code = program_.descends ? x86::CondCode::kSignedGT : x86::CondCode::kSignedLT;
    masm_.cmp(kIndex, kEnd);
    masm_.j(outcome ? code : x86::negateCond(code), target);
  }

  void emitLoopOf(int groups) {
    Label loop = masm_.newLabel();
    masm_.align(asmjit::AlignMode::kCode, 32);
    masm_.bind(loop);
    if (program_.polls) masm_.jumpIfPollNeeded(interrupted_);
    for (int i = 0; i < groups; i++) {
      steps_.elementsAhead = distanceOf(i);
      emitBody();
      if (program_.counter) advance(*program_.counter, kStride);
    }
    steps_.elementsAhead = 0;
    masm_.add(kIndex, distanceOf(groups));
    jumpIfAnyLeft(true, loop);
  }

  /// Does the groups that start short of kEnd, of which there is at least one.
  void emitLoop() {
    int groups = static_cast<int>(std::bit_floor(std::clamp<size_t>(kMaxUnrolledSteps / program_.body.size(), 1, 4)));
    Label end = masm_.newLabel();
    if (groups > 1) {
      Label rest = masm_.newLabel();
      masm_.sub(kEnd, distanceOf(groups - 1));
      jumpIfAnyLeft(false, rest);
      emitLoopOf(groups);
      masm_.bind(rest);
      masm_.add(kEnd, distanceOf(groups - 1));
      jumpIfAnyLeft(false, end);
    }
    emitLoopOf(1);
    masm_.bind(end);
  }

  /// A store that straddles two cache lines takes twice as long. Without masks, a group can still be partly done if all
  /// it does is to store whole registers: the other lanes are stored as they were.
  const Step* storeToAlignByBlending() const {
    if (program_.counter || program_.polls || !program_.totals.empty()) return nullptr;
    const Step* store = nullptr;
    for (const Step& step : program_.body) {
      if (step.op != Op::kStoreElement) continue;
      if (classfile::sizeInBytes(step.access) * program_.lanes != kBlendBytes) return nullptr;
      store = &step;
    }
    return store;
  }

  void emitBlendedGroup(bool doesLowLanes) {
    steps_.blend = {kStride, doesLowLanes};
    emitBody();
    steps_.blend.reset();
  }

  /// The first group does the lanes on its side of a boundary, and the last one the others.
  void emitBetweenBlends(const Step& store) {
    Label groups = masm_.newLabel();
    int size = classfile::sizeInBytes(store.access);
    masm_.cmp(kEnd, kMinGroupsToBlend * program_.lanes);
    masm_.jb(groups);
    masm_.lea(kEnd, steps_.addressOf(store));
    masm_.neg(kEnd);
    masm_.and_(kEnd, kBlendBytes - size);
    masm_.jz(groups);
    setLowBytes(x86::ymm(kStride), kEnd);
    emitBlendedGroup(!program_.descends);
    masm_.shr(kEnd, std::countr_zero(static_cast<unsigned>(size)));
    masm_.lea(kIndex, x86::ptr(kIndex, kEnd, 0, program_.descends ? -program_.lanes : 0));

    masm_.bind(groups);
    masm_.mov(kEnd, elementCount());
    program_.descends ? masm_.neg(kEnd) : masm_.sub(kEnd, program_.lanes - 1);
    emitLoop();
    masm_.lea(kEnd, x86::ptr(kEnd, program_.descends ? 1 : -1));
    masm_.sub(kIndex, kEnd);
    masm_.test(kIndex, program_.lanes - 1);
    masm_.jz(done_);
    masm_.mov(kIndex, kEnd);
    emitBlendedGroup(program_.descends);
  }

  /// Compares the count with the number of each byte.
  void setLowBytes(const x86::Ymm& result, const x86::Gpq& count) {
    Label numbers = masm_.newLabel();
    Label after = masm_.newLabel();
    masm_.vmovd(result.xmm(), count.r32());
    masm_.vpbroadcastb(result, result.xmm());
    masm_.vpcmpgtb(result, result, x86::ymmword_ptr(numbers));
    masm_.short_().jmp(after);
    masm_.bind(numbers);
    for (int i = 0; i < kBlendBytes; i++) masm_.embedUInt8(i);
    masm_.bind(after);
  }

  /// Of as many elements as kEnd says, which is then lost.
  void emitPartialGroup() {
    masm_.bzhi(kEnd, argumentSlot(kAllBits), kEnd);
    masm_.kmovq(x86::k2, kEnd);
    steps_.mask = x86::k2;
    emitBody();
    steps_.mask.reset();
  }

  /// A first, short group brings one access in line with the cache: a store, if there is one.
  void emitAlignment() {
    auto findStep = [this](Op op) { return std::ranges::find(program_.body, op, &Step::op); };
    auto store = findStep(Op::kStoreElement);
    const Step& aligned = store != program_.body.end() ? *store : *findStep(Op::kLoadElement);
    x86::Mem address = steps_.addressOf(aligned);
    masm_.lea(kEnd, address);
    masm_.neg(kEnd);
    masm_.shr(kEnd, address.shift());
    masm_.and_(kEnd, program_.lanes - 1);
    emitPartialGroup();
    masm_.popcnt(kIndex, kEnd);
    if (program_.counter) {
      masm_.imul(kEnd.r32(), kIndex.r32(), program_.counter->step);
      repeat(kTemporary, kEnd.r32());
      advance(*program_.counter, kTemporary);
    }
  }

  /// Starts with the number of elements in kEnd.
  void emitWithEnds() {
    Label groups = masm_.newLabel();
    Label last = masm_.newLabel();
    masm_.mov(argumentSlot(kAllBits), -1);
    masm_.cmp(kEnd, program_.lanes);
    masm_.jbe(last);
    if (!program_.addresses.empty()) {
      masm_.cmp(kEnd, kMinGroupsToAlign * program_.lanes);
      masm_.jb(groups);
      emitAlignment();
    }
    masm_.bind(groups);
    masm_.mov(kEnd, elementCount());
    masm_.sub(kEnd, program_.lanes - 1);
    emitLoop();
    masm_.add(kEnd, program_.lanes - 1);
    masm_.sub(kEnd, kIndex);
    masm_.jz(done_);
    masm_.bind(last);
    emitPartialGroup();
  }

  void repeat(int number, const x86::Gpd& value) {
    masm_.vmovd(x86::xmm(number), value);
    masm_.emit(Inst::kIdVpbroadcastd, vector(number, Type::kInt), x86::xmm(number));
  }

  /// Going down, the last lane is that of the group's first iteration.
  void emitCounter(const VectorProgram::Counter& counter) {
    x86::Vec offsets = vector(kStride, Type::kInt);
    auto laneNumbers = [this](uint64_t ascending) {
      return program_.descends ? ascending ^ 0x0101010101010101U * (program_.lanes - 1) : ascending;
    };
    masm_.mov(x86::rax, laneNumbers(0x0706050403020100));
    masm_.vmovq(offsets.xmm(), x86::rax);
    masm_.mov(x86::rax, laneNumbers(0x0F0E0D0C0B0A0908));
    masm_.vpinsrq(offsets.xmm(), offsets.xmm(), x86::rax, 1);
    masm_.emit(Inst::kIdVpmovzxbd, offsets, offsets.xmm());
    if (counter.step != 1) {
      masm_.mov(x86::eax, counter.step);
      repeat(kTemporary, x86::eax);
      masm_.emit(Inst::kIdVpmulld, offsets, offsets, vector(kTemporary, Type::kInt));
    }
    steps_.broadcast(vector(counter.vectorRegister, Type::kInt), Type::kInt, argumentSlot(counter.input));
    advance(counter, kStride);
    masm_.mov(x86::eax, counter.step * program_.lanes);
    repeat(kStride, x86::eax);
  }

  void emitSetup() {
    for (const Step& step : program_.setup) steps_.emit(step);
    for (const VectorProgram::Total& total : program_.totals)
      steps_.broadcast(vector(total.accumulator, total.type), total.type, argumentSlot(total.input));
    if (program_.counter) emitCounter(*program_.counter);
    steps_.loadAddresses();
    masm_.mov(kIndex, program_.descends ? 1 - program_.lanes : 0);
  }

  /// Halves the total until one lane is left. Only that one is of use, so the others may hold anything.
  void emitReduction(const VectorProgram::Total& total) {
    Type type = total.type;
    x86::Vec whole = vector(total.accumulator, type);
    x86::Vec combined = vector(total.next, type);
    x86::Vec upper = vector(kStride, type);
    for (uint32_t half = whole.size() / 2; half >= (isWide(type) ? 8U : 4U); half /= 2) {
      if (half == 32) {
        masm_.vextracti64x4(upper.ymm(), whole.zmm(), 1);
      } else if (half == 16) {
        masm_.vextracti128(upper.xmm(), whole.ymm(), 1);
      } else {
        masm_.vpsrldq(upper.xmm(), whole.xmm(), half);
      }
      steps_.binary(total.reduction, type, combined.ymm(), whole.ymm(), upper.ymm());
      std::swap(whole, combined);
    }
    masm_.vmovq(argumentSlot(total.input), whole.xmm());
  }

  MacroAssembler& masm_;
  const VectorProgram& program_;
  VectorSteps steps_;
  Label interrupted_ = masm_.newLabel();
  Label done_ = masm_.newLabel();
  Label skipped_ = masm_.newLabel();
};

}  // namespace

void emitVectorLoop(MacroAssembler& masm, const VectorProgram& program) { VectorEmitter(masm, program).emit(); }

}  // namespace siphon::jit
