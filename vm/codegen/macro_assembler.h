#pragma once

#include <asmjit/x86.h>

#include <bit>
#include <cstdint>
#include <vector>

#include "vm/base/checksum.h"
#include "vm/code/calling_convention.h"
#include "vm/code/relocation.h"
#include "vm/object/class.h"
#include "vm/thread/thread.h"

namespace siphon {

namespace x86 = asmjit::x86;
using asmjit::Label;

inline x86::Gpq reg64(Gpr gpr) { return x86::gpq(static_cast<uint32_t>(gpr)); }
inline x86::Gpd reg32(Gpr gpr) { return x86::gpd(static_cast<uint32_t>(gpr)); }

/// [ref * 8 + offset], `size` bytes wide.
inline x86::Mem objectField(Gpr ref, int32_t offset, uint32_t size) {
  x86::Mem field = x86::ptr(uint64_t{0}, reg64(ref), kRefShift, size);
  field.setOffset(offset);
  return field;
}

inline x86::Mem threadField(size_t offset, uint32_t size) {
  return x86::ptr(reg64(kThreadRegister), static_cast<int32_t>(offset), size);
}

/// Thread::arguments[index].
inline x86::Mem argumentSlot(int index, uint32_t size = sizeof(Value)) {
  return threadField(offsetof(Thread, arguments) + index * sizeof(Value), size);
}

/// The slot that lies `index` after Thread::arguments[first].
inline x86::Mem argumentSlot(const x86::Gpq& index, int first = 0) {
  x86::Mem slot = argumentSlot(first);
  slot.setIndex(index, std::countr_zero(sizeof(Value)));
  return slot;
}

/// A class that generated code either knows, or has in a register.
struct ClassOperand {
  ClassOperand(const Class& known) : constant(&known) {}
  ClassOperand(Gpr address) : gpr(address) {}

  const Class* constant = nullptr;
  Gpr gpr = kScratchRegister;
};

/// The sequences that the interpreter, the stubs and compiled code share, so that each is written once.
///
/// Operands are never the scratch registers, unless a macro allows it. A macro may change the flags and both scratch
/// registers, and no other register but its result. Jumps to a `slow` label leave all operands as they were.
class MacroAssembler : public x86::Assembler {
 public:
  MacroAssembler();
  ~MacroAssembler() override;

  /// Bytes emitted so far.
  size_t size() const { return offset(); }
  size_t offsetOf(Label label) const;
  /// Writes the finished code to its place in the code cache.
  void copyTo(uint8_t* destination);
  /// The finished code, which can run at any 64-byte boundary once its relocations are applied.
  Bytes bytes() const;
  std::span<const Relocation> relocations() const { return relocations_; }

  // Addresses differ from run to run, so code gets them only through these, which note a relocation.

  /// Emits an instruction whose last operand is the 32 bits that `kind` takes from `target`.
  void emitWith(asmjit::InstId instruction, const asmjit::Operand& first, const void* target,
                Relocation::Kind kind = Relocation::Kind::kMetadata);
  void emitWith(asmjit::InstId instruction, const asmjit::Operand& first, ClassOperand type);
  void moveFunction(Gpr result, const void* function);

  /// To an address in the code cache, with a 32-bit displacement.
  void callStub(const void* stub);
  void jumpToStub(const void* stub);
  /// To a C function anywhere; uses rax.
  void callC(const void* function);

  /// The shortest move that leaves the flags alone.
  void moveImmediate(Gpr result, uint64_t value);

  /// `result` may be `object` or a scratch register.
  void loadClass(Gpr result, Gpr object);
  /// Stores the reference and marks its card. `slot` may use the second scratch register.
  void storeReference(const x86::Mem& slot, Gpr value);
  /// After a store made in another way. `slot` may use either scratch register.
  void markCard(const x86::Mem& slot);

  /// Falls through if the class in `sub` is a subtype of `super`. `sub` may be the second scratch register, and is
  /// then changed.
  void jumpUnlessSubtype(Gpr sub, ClassOperand super, Label no);
  /// The first step of that: sets the flags of "equal" only for a subtype. For a secondary type that does not, the
  /// answer is still open unless the word that the scratch register points at is 0.
  void compareSupertype(Gpr sub, const Class& super);

  /// Takes `words` from the thread's buffer or, if that is 0, as many as the scratch register says. They get no header.
  void claimWords(Gpr result, uint32_t words, Label slow);
  /// `result` differs from the other operands, and is changed even on the way to `slow`.
  void allocateInstance(Gpr result, ClassOperand type, Label slow);
  /// A negative or large `length` goes to `slow`.
  void allocateArray(Gpr result, ClassOperand type, int elementShift, Gpr length, Label slow);
  void allocateArray(Gpr result, const Class& type, int32_t length, Label slow);

  /// The uncontended cases of monitorEnter() and monitorExit(); `slow` calls those. `object` is not null.
  void lockObject(Gpr object, Label slow);
  void unlockObject(Gpr object, Label slow);
  /// For `slow` to try first: the same for a lock that the thread holds more than once. Otherwise they fall through.
  void lockAgain(Gpr object, Label done);
  void unlockRepeated(Gpr object, Label done);

  /// Each leaves in the method register the Method for the receiver in the first argument register.
  void selectVirtual(uint32_t vtableIndex);
  /// Tries the first slot of the cache only. `miss` has the target in the method register, and calls
  /// Stubs::invokeInterface.
  void selectInterface(const CallTarget& target, Label miss);
  /// Calls the method in the method register.
  void callMethod();

  /// Replaces the float or double in `dividend`.
  void floatingRemainder(const x86::Mem& dividend, const x86::Mem& divisor);

  /// Jumps if a safepoint has been asked for, or if the stack pointer is past the limit.
  void jumpIfPollNeeded(Label slow);

 private:
  void compareSecondarySuper(Gpr sub, ClassOperand super);
  /// The last instruction holds it, with `bytesAfter` more of its own.
  void relocate(Relocation::Kind kind, const void* target, uint32_t bytesAfter = 0);
  void exchangeLockBits(Gpr object, uint32_t expected, Label slow);
  void referToStub(uint8_t opcode, const void* stub);
  /// As claimWords(), with a header.
  void claimObject(Gpr result, ClassOperand type, uint32_t words, Label slow);

  asmjit::CodeHolder holder_;
  std::vector<Relocation> relocations_;
};

}  // namespace siphon
