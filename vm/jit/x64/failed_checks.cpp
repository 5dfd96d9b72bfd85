// The exception of a failed check: a copy of one of the thread's RecentExceptions, or else what the runtime makes.

#include "vm/code/stubs.h"
#include "vm/jit/repeated_failures.h"
#include "vm/jit/x64/generator.h"
#include "vm/thread/call_path.h"

namespace siphon::jit {

namespace {

using Entry = RecentExceptions::Entry;

static_assert(kScratchRegister == Gpr::kR10 && kSecondScratchRegister == Gpr::kR11);
constexpr x86::Gpq kKey = x86::r10;
constexpr x86::Gpq kEntry = x86::r11;

}  // namespace

/// As call_path::extend(), once the frame is there.
void Generator::inheritCallPath() {
  const x86::Gpq step = reg64(kScratchRegister);
  const x86::Gpq path = reg64(kSecondScratchRegister);
  const auto returnSlot = static_cast<int32_t>(frameSize_);
  mov(step, x86::qword_ptr(x86::rsp, returnSlot));
  xor_(path.r32(), path.r32());
  cmp(x86::dword_ptr(step), call_path::kMarker);
  cmove(path, x86::qword_ptr(x86::rsp, returnSlot + static_cast<int32_t>(sizeof(void*))));
  rorx(path, path, call_path::kRotation);
  lea(step, x86::ptr(step, step, 0, 1));
  imul(path, step);
  mov(x86::qword_ptr(x86::rsp), path);
}

/// While the frame's path is unknown, no entry matches.
void Generator::findRecentException(const FailureExit& exit) {
  lea(kKey, x86::ptr(exit.site));
  add(kKey, x86::qword_ptr(x86::rsp));
  if (const auto failure = static_cast<Failure>(node_->immediate); failure == Failure::kIndexOutOfBounds) {
    rorx(kEntry, inputGp(1).r64(), 32);
    or_(kEntry, inputGp(0).r64());
    imul(kEntry, threadField(offsetof(Thread, recentExceptions.rangeSpread), sizeof(uint64_t)));
    add(kKey, kEntry);
  } else if (runtime::keysByFirstOperand(failure)) {
    imul(kEntry, inputGp(0).r64(), runtime::kOperandSpread);
    add(kKey, kEntry);
  }
  mov(kEntry.r32(), threadField(offsetof(Thread, recentExceptions.offsetMask), sizeof(uint32_t)));
  and_(kEntry.r32(), kKey.r32());
  add(kEntry, threadField(offsetof(Thread, recentExceptions.entries), sizeof(void*)));
  bind(exit.compare);
  cmp(kKey, x86::qword_ptr(kEntry, offsetof(Entry, key)));
  jne(exit.differs);
}

/// With its header, and in as few stores as may be, since those set the pace.
void Generator::copyRecentException(Label noRoom) {
  constexpr uint32_t kPart = x86::Xmm::kThisSize;
  const uint32_t size = node_->refType.bound->instanceSize;
  const Gpr copy = result().gpr();
  Vector<std::pair<uint32_t, x86::Gp>> ownFields{{offsets.Throwable_cause, reg32(copy)}};
  if (static_cast<Failure>(node_->immediate) == Failure::kIndexOutOfBounds) {
    ownFields.emplace_back(offsets.ArrayIndexOutOfBoundsException_index, inputGp(0));
    ownFields.emplace_back(offsets.ArrayIndexOutOfBoundsException_length, inputGp(1));
  }
  mov(kEntry.r32(), x86::dword_ptr(kEntry, offsetof(Entry, object)));
  claimWords(copy, size >> kRefShift, noRoom);
  for (uint32_t next = 0; next < size; next += kPart) {
    const uint32_t start = std::min(next, size - kPart);
    vmovdqu(kScratchXmm, objectField(kSecondScratchRegister, static_cast<int32_t>(start), kPart));
    for (const auto& [offset, value] : ownFields) {
      if (offset - start < kPart) vpinsrd(kScratchXmm, kScratchXmm, value, (offset - start) / sizeof(int32_t));
    }
    vmovdqu(objectField(copy, static_cast<int32_t>(start), kPart), kScratchXmm);
  }
}

void Generator::emitNewException() {
  const FailureExit& exit = failureExits_.emplace_back(
      FailureExit{node_, newLabel(), newLabel(), newLabel(), newLabel(), newLabel(), newLabel(), newLabel()});
  bind(exit.retry);
  findRecentException(exit);
  copyRecentException(exit.noRoom);
  bind(exit.resume);
}

void Generator::emitFailureExits() {
  for (const FailureExit& exit : failureExits_) {
    select(exit.node);
    bind(exit.differs);
    cmp(x86::qword_ptr(kEntry, offsetof(Entry, key)), 0);
    lea(kEntry, x86::ptr(kEntry, sizeof(Entry)));
    jne(exit.compare);
    jmp(exit.runtime);
    bind(exit.noRoom);
    callStub(stubs.extendBuffer);
    jne(exit.retry);
    bind(exit.runtime);
    for (int i = 0; i < 2; i++) {
      if (i >= std::ssize(node_->inputs)) mov(argumentSlot(i), 0);
    }
    mov(argumentSlot(2), node_->immediate);
    emitRuntimeCall(runtime::makeException);
    bind(exit.site);
    mov(resultGp(), reg32(kScratchRegister));
    jmp(exit.resume);
  }
}

}  // namespace siphon::jit
