#include <algorithm>

#include "vm/jit/x64/generator.h"

namespace siphon::jit {

x86::Mem Generator::memoryOf(Location location, uint32_t size) {
  if (location.isSlot()) return x86::ptr(x86::rsp, static_cast<int32_t>(location.slot() * sizeof(Value)), size);
  return argumentSlot(location.argumentSlot(), size);
}

/// A move waits until no other one needs what it overwrites. A cycle is broken through the second scratch register.
void Generator::emitMoves(std::span<const Move> moves) {
  if (moves.size() <= 1) {
    for (const Move& only : moves) move(only.value, only.from, only.to);
    return;
  }
  Vector<Move> pending(moves.begin(), moves.end());
  std::erase_if(pending, [](const Move& entry) { return entry.from == entry.to; });
  while (!pending.empty()) {
    size_t before = pending.size();
    for (size_t i = pending.size(); i-- > 0;) {
      Move next = pending[i];
      if (std::any_of(pending.begin(), pending.end(), [&](const Move& other) { return other.from == next.to; }))
        continue;
      move(next.value, next.from, next.to);
      pending.erase(pending.begin() + i);
    }
    if (pending.size() == before) {
      move(pending[0].value, pending[0].from, kSecondScratchRegister);
      pending[0].from = kSecondScratchRegister;
    }
  }
}

/// Leaves the flags alone. Only the low half of a slot with a 32-bit value counts, but an argument is whole.
void Generator::move(const Node* value, Location from, Location to) {
  if (!from.exists()) return moveConstant(value, to);
  if (from == to) return;
  Type type = value->type;
  uint32_t size = isWide(type) ? 8 : 4;
  bool toArgument = !to.isRegister() && !to.isSlot();
  if (!to.isRegister() && !from.isGpr() && ((toArgument && !isWide(type)) || !from.isRegister())) {
    move(value, from, kScratchRegister);
    from = kScratchRegister;
  }
  auto operandOf = [&](Location location) -> asmjit::Operand {
    if (location.isGpr()) return toArgument ? reg64(location.gpr()) : gp(location, type);
    return location.isRegister() ? asmjit::Operand(xmm(location)) : memoryOf(location, toArgument ? 8 : size);
  };
  asmjit::InstId instruction = x86::Inst::kIdMov;
  if (from.isFloatRegister() && to.isFloatRegister()) {
    instruction = x86::Inst::kIdVmovaps;
  } else if (from.isFloatRegister() || to.isFloatRegister()) {
    instruction = isWide(type) ? x86::Inst::kIdVmovq : x86::Inst::kIdVmovd;
  }
  emit(instruction, operandOf(to), operandOf(from));
}

void Generator::moveConstant(const Node* constant, Location to) {
  if (to.isFloatRegister()) {
    if (constant->isConstant(0)) {
      vxorps(xmm(to), xmm(to), xmm(to));
    } else {
      emit(isWide(constant->type) ? x86::Inst::kIdVmovq : x86::Inst::kIdVmovd, xmm(to), literal(constant));
    }
    return;
  }
  uint64_t bits = isWide(constant->type) ? constant->immediate : static_cast<uint32_t>(constant->immediate);
  if (!to.isGpr() && !constant->isSymbol() && fitsInt32(static_cast<int64_t>(bits))) {
    mov(memoryOf(to, 8), static_cast<int32_t>(bits));
    return;
  }
  Gpr target = to.isGpr() ? to.gpr() : kScratchRegister;
  if (constant->isSymbol()) {
    emitWithSymbol(x86::Inst::kIdMov, reg32(target), constant);
  } else {
    moveImmediate(target, bits);
  }
  move(constant, target, to);
}

}  // namespace siphon::jit
