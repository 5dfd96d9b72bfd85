// The exception of a failed check: a copy of one of the thread's RecentFailures, or else what the runtime makes.

#include "vm/code/stubs.h"
#include "vm/jit/repeated_failures.h"
#include "vm/jit/x64/generator.h"
#include "vm/thread/recent_failures.h"

namespace siphon::jit {

/// As RecentFailures::entryFor(); leaves the exception in the second scratch register. While slot 0 of the frame lacks
/// the fingerprint of its callers, no entry matches.
void Generator::findRecentFailure(const FailureExit& exit) {
  using Entry = RecentFailures::Entry;
  const x86::Gpq place = reg64(kScratchRegister);
  const x86::Gpq table = reg64(kSecondScratchRegister);
  const x86::Gp index = resultGp();
  mov(table, threadField(offsetof(Thread, recentFailures), sizeof(void*)));
  test(table, table);
  jz(exit.runtime);
  lea(place, x86::ptr(exit.site));
  add(place, x86::qword_ptr(x86::rsp));
  x86::Gp sum = place.r32();
  for (size_t i = 0; i < node_->inputs.size(); i++)
    lea(index, x86::ptr(std::exchange(sum, index).r64(), inputGp(i).r64()));
  imul(index, sum, static_cast<int32_t>(RecentFailures::kSpread));
  shr(index, 32 - RecentFailures::kIndexBits);
  static_assert(sizeof(Entry) == 3 << 3);
  lea(index, x86::ptr(index.r64(), index.r64(), 1));
  auto member = [&](size_t offset) {
    return x86::ptr(table, index.r64(), 3, static_cast<int32_t>(offsetof(RecentFailures, entries) + offset));
  };
  cmp(place, member(offsetof(Entry, place)));
  jne(exit.absent);
  for (size_t i = 0; i < node_->inputs.size(); i++) {
    cmp(inputGp(i), member(i == 0 ? offsetof(Entry, first) : offsetof(Entry, second)));
    jne(exit.absent);
  }
  mov(table.r32(), member(offsetof(Entry, exception)));
}

void Generator::copyRecentFailure(const Class& type, Label noRoom) {
  const Gpr copy = result().gpr();
  allocateInstance(copy, type, noRoom);
  const auto size = static_cast<int32_t>(type.instanceSize);
  constexpr int32_t kPart = x86::Xmm::kThisSize;
  for (int32_t next = Object::kHeaderSize; next < size; next += kPart) {
    const int32_t offset = std::min(next, size - kPart);
    vmovdqu(kScratchXmm, objectField(kSecondScratchRegister, offset, kPart));
    vmovdqu(objectField(copy, offset, kPart), kScratchXmm);
  }
  mov(objectField(copy, static_cast<int32_t>(offsets.Throwable_cause), sizeof(Ref)), reg32(copy));
}

void Generator::emitNewException() {
  const FailureExit& exit = failureExits_.emplace_back(
      FailureExit{node_, newLabel(), newLabel(), newLabel(), newLabel(), newLabel(), newLabel()});
  bind(exit.retry);
  findRecentFailure(exit);
  copyRecentFailure(*node_->refType.bound, exit.noRoom);
  bind(exit.resume);
}

void Generator::emitFailureExits() {
  for (const FailureExit& exit : failureExits_) {
    select(exit.node);
    bind(exit.absent);
    cmp(x86::qword_ptr(x86::rsp), 0);
    jne(exit.runtime);
    lea(reg64(kScratchRegister), x86::ptr(x86::rsp, static_cast<int32_t>(frameSize_)));
    callStub(stubs.findCallPath);
    je(exit.retry);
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
