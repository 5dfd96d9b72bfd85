#include "vm/code/interpreter_frame.h"

#include <cstring>

#include "formats/classfile/bytecode.h"

namespace siphon {
namespace {

/// Enough unless one monitorenter runs again before its monitorexit; the interpreter then grows the frame.
int countLockSlots(const Method& method) {
  int count = method.isSynchronized() ? 1 : 0;
  if (std::memchr(method.bytecodes, static_cast<int>(classfile::Opcode::kMonitorenter), method.codeLength) != nullptr) {
    for (classfile::Instruction instruction : classfile::Instructions(method.code())) {
      if (instruction.opcode() == classfile::Opcode::kMonitorenter) count++;
    }
  }
  return count;
}

}  // namespace

MethodProfile& InterpreterFrame::prepare(Method& method) {
  MethodProfile& profile = ensureProfile(method);
  std::atomic_ref frameSize(profile.frameSize);
  if (frameSize.load(std::memory_order_acquire) == 0) {
    profile.maxLocks = countLockSlots(method);
    frameSize.store(sizeFor(method, profile.maxLocks), std::memory_order_release);
  }
  return profile;
}

}  // namespace siphon
