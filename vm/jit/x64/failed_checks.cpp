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

Failure failureOf(const Node* exception) { return static_cast<Failure>(exception->immediate); }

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
  bswap(path);
  lea(step, x86::ptr(step, step, 0, call_path::kLeastFactor));
  imul(path, step);
  mov(x86::qword_ptr(x86::rsp), path);
}

/// While the frame's path is unknown, no entry matches.
void Generator::findRecentException(const FailureExit& exit) {
  lea(kKey, x86::ptr(exit.site));
  add(kKey, x86::qword_ptr(x86::rsp));
  if (runtime::keysByFirstOperand(failureOf(node_))) {
    imul(kEntry, inputGp(0).r64(), runtime::kOperandSpread);
    add(kKey, kEntry);
  }
  bind(exit.search);
  mov(kEntry.r32(), threadField(offsetof(Thread, recentExceptions.offsetMask), sizeof(uint32_t)));
  and_(kEntry.r32(), kKey.r32());
  add(kEntry, threadField(offsetof(Thread, recentExceptions.entries), sizeof(void*)));
  bind(exit.compare);
  cmp(kKey, x86::qword_ptr(kEntry, offsetof(Entry, key)));
  jne(exit.differs);
}

/// The first search took the message for deferred. Falls through if this one would be the same as the last.
void Generator::searchByRange(const FailureExit& exit) {
  const x86::Gpq site = reg64(result().gpr());
  rorx(kEntry, inputGp(1).r64(), 32);
  lea(kEntry, x86::ptr(kEntry, inputGp(0).r64(), 0, 1));
  imul(kEntry, threadField(offsetof(Thread, recentExceptions.rangeSpread), sizeof(uint64_t)));
  lea(site, x86::ptr(exit.site));
  add(kEntry, site);
  add(kEntry, x86::qword_ptr(x86::rsp));
  cmp(kKey, kEntry);
  mov(kKey, kEntry);
  jne(exit.search);
}

/// With its header, and in few stores, since those set the pace.
void Generator::copyRecentException(Label noRoom) {
  constexpr uint32_t kPart = x86::Xmm::kThisSize;
  const bool isOfRange = failureOf(node_) == Failure::kIndexOutOfBounds;
  const uint32_t size = node_->refType.bound->instanceSize;
  const uint32_t shared = isOfRange ? known(KnownClass::kThrowable)->instanceSize : size;
  const Gpr copy = result().gpr();
  auto field = [](Gpr object, uint32_t offset, uint32_t bytes) {
    return objectField(object, static_cast<int32_t>(offset), bytes);
  };
  mov(kEntry.r32(), x86::dword_ptr(kEntry, offsetof(Entry, object)));
  claimWords(copy, size >> kRefShift, noRoom);
  for (uint32_t next = 0; next < shared; next += kPart) {
    const uint32_t start = std::min(next, shared - kPart);
    vmovdqu(kScratchXmm, field(kSecondScratchRegister, start, kPart));
    if (const uint32_t cause = offsets.Throwable_cause - start; cause < kPart)
      vpinsrd(kScratchXmm, kScratchXmm, reg32(copy), cause / sizeof(Ref));
    vmovdqu(field(copy, start, kPart), kScratchXmm);
  }
  if (!isOfRange) return;
  mov(field(copy, offsets.ArrayIndexOutOfBoundsException_index, sizeof(int32_t)), inputGp(0));
  mov(field(copy, offsets.ArrayIndexOutOfBoundsException_length, sizeof(int32_t)), inputGp(1));
}

void Generator::emitNewException() {
  const FailureExit& exit = failureExits_.emplace_back(FailureExit{
      node_, newLabel(), newLabel(), newLabel(), newLabel(), newLabel(), newLabel(), newLabel(), newLabel()});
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
    if (failureOf(node_) == Failure::kIndexOutOfBounds) searchByRange(exit);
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
