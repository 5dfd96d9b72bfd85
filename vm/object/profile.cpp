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

void forgetIfDead(std::span<uint32_t> seen) {
  for (uint32_t& word : seen) {
    const Class* type = Compact<Class>::fromAddress(word);
    if (word > SeenClasses::kMaxVotes && type->isUnloadable && type->unit->isDead()) word = 0;
  }
  if (seen.front() == 0 && seen.back() > SeenClasses::kMaxVotes) std::swap(seen.front(), seen.back());
}

}  // namespace

MethodProfile& ensureProfile(Method& method) {
  return *ensureAllocated(method.profile, method, sizeof(MethodProfile) + method.codeLength * sizeof(uint32_t));
}

void recordTrap(Method& method, int bci, TrapReason reason) {
  uint8_t* traps = ensureAllocated(ensureProfile(method).traps, method, method.codeLength);
  __atomic_fetch_or(traps + bci, 1 << static_cast<int>(reason), __ATOMIC_RELAXED);
}

uint32_t& switchCaseCount(MethodProfile& profile, const classfile::Instruction& instruction, int index) {
  const int defaultOffset = alignDown(instruction.bci() + 4, 4);
  const int stride = instruction.opcode() == Opcode::kTableswitch ? 4 : 8;
  return profile.site<uint32_t>(index < 0 ? defaultOffset : defaultOffset + 12 + index * stride);
}

void forEachHint(Method& method, FunctionRef<void(uint32_t&)> onCount,
                 FunctionRef<void(std::span<uint32_t>)> onClasses) {
  MethodProfile& profile = *method.profile;
  for (const classfile::Instruction instruction : classfile::Instructions(method.code())) {
    const Opcode opcode = instruction.opcode();
    const int bci = instruction.bci();
    if (instruction.has(classfile::kInvoke)) {
      onClasses({&profile.site<CallSite>(bci).receivers.first, 2});
    } else if (opcode == Opcode::kCheckcast || opcode == Opcode::kInstanceof) {
      onClasses({&profile.site<ClassSite>(bci).seen.first, 2});
    } else if (opcode == Opcode::kAastore) {
      onClasses({&profile.site<ArrayStoreSite>(bci).arrayClass, 1});
    } else if (instruction.has(classfile::kBranch)) {
      onCount(profile.site<BranchSite>(bci).taken);
      onCount(profile.site<BranchSite>(bci).notTaken);
    } else if (instruction.has(classfile::kSwitch)) {
      for (int index = -1; index < instruction.switchCount(); index++)
        onCount(switchCaseCount(profile, instruction, index));
    }
  }
}

void forgetDeadClasses(Method& method) {
  if (method.profile == nullptr || method.kind != MethodKind::kBytecode) return;
  forEachHint(method, [](uint32_t& /*count*/) {}, [](std::span<uint32_t> seen) { forgetIfDead(seen); });
}

}  // namespace siphon
