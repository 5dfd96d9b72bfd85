#include "vm/object/profile.h"

#include "formats/classfile/bytecode.h"
#include "vm/object/class.h"

namespace siphon {
namespace {

using classfile::Opcode;

/// Gives `slot` that many zeroed bytes of the method's unit, unless another thread is quicker.
template <typename T>
T* ensureAllocated(Compact<T>& slot, const Method& method, size_t bytes) {
  auto* word = reinterpret_cast<uint32_t*>(&slot);
  uint32_t address = __atomic_load_n(word, __ATOMIC_ACQUIRE);
  if (address == 0) {
    const uint32_t fresh = compactAddress(method.holder->unit->allocate(bytes));
    if (__atomic_compare_exchange_n(word, &address, fresh, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) address = fresh;
  }
  return Compact<T>::fromAddress(address);
}

void forgetIfDead(uint32_t& seen) {
  if (seen <= SeenClasses::kMany) return;
  const Class* type = Compact<Class>::fromAddress(seen);
  if (type->isUnloadable && type->unit->isDead()) seen = 0;
}

void forgetIfDead(SeenClasses& seen) {
  forgetIfDead(seen.first);
  forgetIfDead(seen.second);
  if (seen.first == 0 && seen.second != SeenClasses::kMany) std::swap(seen.first, seen.second);
}

}  // namespace

MethodProfile& ensureProfile(Method& method) {
  return *ensureAllocated(method.profile, method, sizeof(MethodProfile) + method.codeLength * sizeof(uint32_t));
}

void recordTrap(Method& method, int bci, TrapReason reason) {
  uint8_t* traps = ensureAllocated(ensureProfile(method).traps, method, method.codeLength);
  __atomic_fetch_or(traps + bci, 1 << static_cast<int>(reason), __ATOMIC_RELAXED);
}

void forgetDeadClasses(Method& method) {
  if (method.profile == nullptr || method.kind != MethodKind::kBytecode) return;
  MethodProfile& profile = *method.profile;
  for (const classfile::Instruction instruction : classfile::Instructions(method.code())) {
    const Opcode opcode = instruction.opcode();
    if (instruction.has(classfile::kInvoke)) {
      forgetIfDead(profile.site<CallSite>(instruction.bci()).receivers);
    } else if (opcode == Opcode::kCheckcast || opcode == Opcode::kInstanceof) {
      forgetIfDead(profile.site<ClassSite>(instruction.bci()).seen);
    } else if (opcode == Opcode::kAastore) {
      forgetIfDead(profile.site<ArrayStoreSite>(instruction.bci()).arrayClass);
    }
  }
}

}  // namespace siphon
