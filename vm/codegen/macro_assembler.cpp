#include "vm/codegen/macro_assembler.h"

#include <cstring>

#include "vm/base/assert.h"

namespace siphon {
namespace {

constexpr uint8_t kCallOpcode = 0xE8;
constexpr uint8_t kJumpOpcode = 0xE9;
/// Keeps the size of an inline allocation under a gigabyte, so that adding it to the buffer's top cannot wrap.
constexpr uint32_t kMaxInlineLength = 1 << 24;

constexpr x86::Gpq kScratch = x86::r10;
constexpr x86::Gpd kScratch32 = x86::r10d;
static_assert(kScratchRegister == Gpr::kR10 && kSecondScratchRegister == Gpr::kR11);

class FatalErrorHandler : public asmjit::ErrorHandler {
 public:
  void handleError(asmjit::Error error, const char* message, asmjit::BaseEmitter* /*origin*/) override {
    fatal("assembler error {}: {}", error, message);
  }
};

x86::Mem metadataField(Gpr address, size_t offset) {
  return x86::dword_ptr(reg64(address), static_cast<int32_t>(offset));
}

x86::Mem lockStackTop() { return threadField(offsetof(Thread, lockStack.top), 8); }

constexpr int32_t kLockEntrySize = sizeof(LockStack::Entry);

void jumpIfLockStackFull(MacroAssembler& masm, Label target) {
  masm.mov(kScratch, lockStackTop());
  masm.cmp(kScratch, threadField(offsetof(Thread, lockStack.limit), 8));
  masm.jae(target);
}

/// A whole register is an entry that is not repeated.
void pushLockEntry(MacroAssembler& masm, const x86::Gpq& entry) {
  masm.mov(kScratch, lockStackTop());
  masm.mov(x86::qword_ptr(kScratch), entry);
  masm.add(kScratch, kLockEntrySize);
  masm.mov(lockStackTop(), kScratch);
}

}  // namespace

MacroAssembler::MacroAssembler() {
  static FatalErrorHandler handler;
  holder_.init(asmjit::Environment::host());
  holder_.setErrorHandler(&handler);
  holder_.attach(this);
  addEncodingOptions(asmjit::EncodingOptions::kOptimizedAlign);
}

MacroAssembler::~MacroAssembler() = default;

size_t MacroAssembler::offsetOf(Label label) const {
  SIPHON_ASSERT(holder_.isLabelBound(label));
  return holder_.labelOffset(label);
}

void MacroAssembler::copyTo(uint8_t* destination) {
  SIPHON_CHECK(!holder_.hasUnresolvedLinks());
  SIPHON_CHECK(holder_.relocateToBase(reinterpret_cast<uintptr_t>(destination)) == asmjit::kErrorOk);
  std::memcpy(destination, bufferData(), size());
  for (const Relocation& relocation : relocations_) relocation.applyTo(destination);
}

Bytes MacroAssembler::bytes() const {
  SIPHON_CHECK(!holder_.hasUnresolvedLinks() && !holder_.hasRelocEntries());
  return {bufferData(), size()};
}

void MacroAssembler::relocate(Relocation::Kind kind, const void* target, uint32_t bytesAfter) {
  Relocation& relocation = relocations_.emplace_back(Relocation{kind, 0, target});
  relocation.offset = size() - bytesAfter - relocation.width();
}

// Each placeholder is too large for a shorter form of its instruction.

void MacroAssembler::emitWith(asmjit::InstId instruction, const asmjit::Operand& first, const void* target,
                              Relocation::Kind kind) {
  emit(instruction, first, asmjit::Imm(INT32_MAX));
  relocate(kind, target);
}

void MacroAssembler::emitWith(asmjit::InstId instruction, const asmjit::Operand& first, ClassOperand type) {
  if (type.constant != nullptr) return emitWith(instruction, first, type.constant);
  emit(instruction, first, reg32(type.gpr));
}

void MacroAssembler::moveFunction(Gpr result, const void* function) {
  mov(reg64(result), INT64_MAX);
  relocate(Relocation::Kind::kFunction, function);
}

void MacroAssembler::referToStub(uint8_t opcode, const void* stub) {
  SIPHON_ASSERT(stub != nullptr);
  const uint8_t instruction[] = {opcode, 0, 0, 0, 0};
  embed(instruction, sizeof instruction);
  relocate(Relocation::Kind::kStubDisplacement, stub);
}

void MacroAssembler::callStub(const void* stub) { referToStub(kCallOpcode, stub); }

void MacroAssembler::jumpToStub(const void* stub) { referToStub(kJumpOpcode, stub); }

void MacroAssembler::callC(const void* function) {
  moveFunction(Gpr::kRax, function);
  call(x86::rax);
}

void MacroAssembler::moveImmediate(Gpr result, uint64_t value) {
  if (value <= UINT32_MAX) {
    mov(reg32(result), static_cast<int32_t>(value));
  } else {
    mov(reg64(result), static_cast<int64_t>(value));
  }
}

void MacroAssembler::loadClass(Gpr result, Gpr object) {
  mov(reg32(result), objectField(object, Object::kClassOffset, 4));
}

void MacroAssembler::storeReference(const x86::Mem& slot, Gpr value) {
  mov(slot, reg32(value));
  markCard(slot);
}

void MacroAssembler::markCard(const x86::Mem& slot) {
  lea(kScratch, slot);
  shr(kScratch, barrier::kCardShift);
  mov(x86::byte_ptr(kScratch, INT32_MAX), barrier::kDirtyCard);
  relocate(Relocation::Kind::kCardTable, nullptr, 1);
}

void MacroAssembler::compareSupertype(Gpr sub, const Class& super) {
  if (super.depth != Class::kSecondary) {
    emitWith(x86::Inst::kIdCmp, metadataField(sub, offsetof(Class, display) + super.depth * sizeof(Compact<Class>)),
             super);
    return;
  }
  emitWith(x86::Inst::kIdMov, kScratch32, &super, Relocation::Kind::kClassHash);
  compareSecondarySuper(sub, super);
}

/// Takes a hash in the scratch register, and leaves the address of its entry there.
void MacroAssembler::compareSecondarySuper(Gpr sub, ClassOperand super) {
  and_(kScratch32, metadataField(sub, offsetof(Class, secondaryMask)));
  add(kScratch32, metadataField(sub, offsetof(Class, secondarySupers)));
  emitWith(x86::Inst::kIdCmp, x86::dword_ptr(kScratch), super);
}

void MacroAssembler::jumpUnlessSubtype(Gpr sub, ClassOperand super, Label no) {
  constexpr int32_t kDisplay = offsetof(Class, display);
  if (super.constant != nullptr && super.constant->depth != Class::kSecondary) {
    compareSupertype(sub, *super.constant);
    jne(no);
    return;
  }
  Label yes = newLabel();
  if (super.constant != nullptr) {
    emitWith(x86::Inst::kIdMov, kScratch32, super.constant, Relocation::Kind::kClassHash);
  } else {
    // A secondary type looks at the word after the display, which is no class.
    static_assert(offsetof(Class, secondarySupers) == kDisplay + sizeof(Class::display));
    movzx(kScratch32, x86::byte_ptr(reg64(super.gpr), offsetof(Class, depth)));
    cmp(x86::dword_ptr(reg64(sub), kScratch, 2, kDisplay), reg32(super.gpr));
    short_().je(yes);
    cmp(kScratch32, Class::kSecondary);
    jne(no);
    mov(kScratch32, metadataField(super.gpr, offsetof(Class, hash)));
  }
  Label probe = newLabel();
  bind(probe);
  compareSecondarySuper(sub, super);
  short_().je(yes);
  cmp(x86::dword_ptr(kScratch), 0);
  je(no);
  this->sub(kScratch32, metadataField(sub, offsetof(Class, secondarySupers)));
  add(kScratch32, sizeof(Compact<Class>));
  jmp(probe);
  bind(yes);
}

void MacroAssembler::claimWords(Gpr result, uint32_t words, Label slow) {
  x86::Mem top = threadField(offsetof(Thread, allocation.top), 4);
  mov(reg32(result), top);
  if (words != 0) {
    lea(kScratch32, x86::ptr(reg64(result), static_cast<int32_t>(words)));
  } else {
    add(kScratch32, reg32(result));
  }
  cmp(kScratch32, threadField(offsetof(Thread, allocation.end), 4));
  ja(slow);
  mov(top, kScratch32);
}

void MacroAssembler::claimObject(Gpr result, ClassOperand type, uint32_t words, Label slow) {
  claimWords(result, words, slow);
  emitWith(x86::Inst::kIdMov, objectField(result, Object::kClassOffset, 4), type);
}

void MacroAssembler::allocateInstance(Gpr result, ClassOperand type, Label slow) {
  if (type.constant == nullptr) {
    mov(kScratch32, metadataField(type.gpr, offsetof(Class, instanceSize)));
    shr(kScratch32, kRefShift);
  }
  claimObject(result, type, type.constant != nullptr ? type.constant->instanceSize >> kRefShift : 0, slow);
}

void MacroAssembler::allocateArray(Gpr result, ClassOperand type, int elementShift, Gpr length, Label slow) {
  cmp(reg32(length), kMaxInlineLength);
  ja(slow);
  lea(kScratch32, x86::ptr(uint64_t{Array::kDataOffset + kObjectAlignment - 1}, reg64(length), elementShift));
  shr(kScratch32, kRefShift);
  claimObject(result, type, 0, slow);
  mov(objectField(result, Array::kLengthOffset, 4), reg32(length));
}

void MacroAssembler::allocateArray(Gpr result, const Class& type, int32_t length, Label slow) {
  if (static_cast<uint32_t>(length) > kMaxInlineLength) {
    jmp(slow);
    return;
  }
  claimObject(result, type, Array::sizeFor(length, type.elementShift) >> kRefShift, slow);
  mov(objectField(result, Array::kLengthOffset, 4), length);
}

/// Takes a free lock, or releases one that no contender has marked. The release is not atomic; see thread/lock_bits.h.
/// Both write just a byte, since a wider load would have to wait until an earlier one's store has reached the cache.
void MacroAssembler::exchangeLockBits(Gpr object, uint32_t expected, Label slow) {
  x86::Mem lockByte = objectField(object == Gpr::kRax ? kSecondScratchRegister : object, Object::kMarkOffset, 1);
  bool takes = expected == mark::kUnlocked;
  mov(x86::r11, x86::rax);
  movzx(x86::eax, lockByte);
  and_(x86::eax, static_cast<int32_t>(~(mark::kLockMask ^ expected)));
  lea(kScratch32, x86::ptr(x86::rax, takes ? 1 : -1));
  static_assert(mark::kLocked == mark::kUnlocked + 1);
  if (takes) lock();
  cmpxchg(lockByte, x86::r10b);
  mov(x86::rax, x86::r11);
  jne(slow);
}

void MacroAssembler::lockObject(Gpr object, Label slow) {
  jumpIfLockStackFull(*this, slow);
  test(objectField(object, Object::kMarkOffset, 1), mark::kLocked);
  jnz(slow);
  exchangeLockBits(object, mark::kUnlocked, slow);
  pushLockEntry(*this, reg64(object));
}

void MacroAssembler::lockAgain(Gpr object, Label done) {
  Label search = newLabel();
  Label other = newLabel();
  jumpIfLockStackFull(*this, other);
  bind(search);
  this->sub(kScratch, kLockEntrySize);
  mov(x86::r11d, x86::dword_ptr(kScratch));
  test(x86::r11d, x86::r11d);
  short_().jz(other);
  cmp(x86::r11d, reg32(object));
  jne(search);
  bts(x86::r11, 8 * offsetof(LockStack::Entry, isRepeated));
  pushLockEntry(*this, x86::r11);
  jmp(done);
  bind(other);
}

void MacroAssembler::unlockObject(Gpr object, Label slow) {
  mov(kScratch, lockStackTop());
  cmp(x86::qword_ptr(kScratch, -kLockEntrySize), reg64(object));
  jne(slow);
  exchangeLockBits(object, mark::kLocked, slow);
  this->sub(lockStackTop(), kLockEntrySize);
}

void MacroAssembler::unlockRepeated(Gpr object, Label done) {
  Label other = newLabel();
  mov(kScratch, lockStackTop());
  mov(x86::r11, x86::qword_ptr(kScratch, -kLockEntrySize));
  btc(x86::r11, 8 * offsetof(LockStack::Entry, isRepeated));
  cmp(x86::r11, reg64(object));
  short_().jne(other);
  this->sub(lockStackTop(), kLockEntrySize);
  jmp(done);
  bind(other);
}

void MacroAssembler::selectVirtual(uint32_t vtableIndex) {
  loadClass(kMethodRegister, kArgumentRegisters[0]);
  mov(reg32(kMethodRegister), metadataField(kMethodRegister, sizeof(Class) + vtableIndex * sizeof(Compact<Method>)));
}

void MacroAssembler::selectInterface(const CallTarget& target, Label miss) {
  loadClass(kSecondScratchRegister, kArgumentRegisters[0]);
  emitWith(x86::Inst::kIdMov, reg32(kMethodRegister), &target);
  mov(kScratch32, metadataField(kSecondScratchRegister, offsetof(Class, interfaceCacheMask)));
  emitWith(x86::Inst::kIdAnd, kScratch32, &target, Relocation::Kind::kInterfaceHash);
  add(kScratch32, metadataField(kSecondScratchRegister, offsetof(Class, interfaceCache)));
  cmp(metadataField(kScratchRegister, offsetof(InterfaceCacheEntry, key)), reg32(kMethodRegister));
  jne(miss);
  mov(reg32(kMethodRegister), metadataField(kScratchRegister, offsetof(InterfaceCacheEntry, method)));
}

void MacroAssembler::callMethod() { call(x86::qword_ptr(reg64(kMethodRegister), offsetof(Method, entry))); }

/// The x87 partial remainder is exact and truncates, as Java's does. It sets C2 until it is complete.
void MacroAssembler::floatingRemainder(const x86::Mem& dividend, const x86::Mem& divisor) {
  constexpr int kIncomplete = 1 << 10;
  fld(divisor);
  fld(dividend);
  mov(kScratch, x86::rax);
  Label again = newLabel();
  bind(again);
  fprem();
  fnstsw(x86::ax);
  test(x86::eax, kIncomplete);
  jnz(again);
  mov(x86::rax, kScratch);
  fstp(dividend);
  fstp(x86::st0);
}

void MacroAssembler::jumpIfPollNeeded(Label slow) {
  cmp(x86::rsp, threadField(offsetof(Thread, stackLimit), 8));
  jb(slow);
}

}  // namespace siphon
