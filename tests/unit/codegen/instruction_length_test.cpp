#include "vm/codegen/instruction_length.h"

#include <asmjit/x86.h>
#include <gtest/gtest.h>

namespace siphon {
namespace {

using namespace asmjit::x86;

TEST(InstructionLength, AgreesWithTheAssembler) {
  asmjit::CodeHolder code;
  code.init(asmjit::Environment::host());
  Assembler out(&code);
  size_t start = 0;
  auto check = [&](asmjit::Error error) {
    ASSERT_EQ(error, asmjit::kErrorOk);
    EXPECT_EQ(memoryInstructionLength(out.bufferData() + start), out.offset() - start) << "at " << start;
    start = out.offset();
  };
  for (const Mem& place : {ptr(rax), ptr(r12), ptr(r13), ptr(rsi, -8), ptr(r9, 1000), ptr(rcx, r8, 3),
                           ptr(rbp, rdx, 3, 16), ptr(uint64_t{16}, rdx, 3)}) {
    auto sized = [&](uint32_t size) {
      Mem result = place;
      result.setSize(size);
      return result;
    };
    check(out.mov(eax, place));
    check(out.mov(place, r10));
    check(out.mov(place, sil));
    check(out.mov(place, cx));
    check(out.movzx(r8d, sized(2)));
    check(out.movsx(eax, sized(1)));
    check(out.movsd(xmm9, place));
    check(out.movss(place, xmm0));
    check(out.vmovsd(xmm1, place));
    check(out.k(k2).z().vmovups(zmm9, sized(64)));
    check(out.vpmovdb(sized(16), zmm1));
    check(out.movbe(rax, place));
    check(out.roundsd(xmm1, place, 1));
    check(out.rorx(rax, place, 1));
    check(out.lock().cmpxchg(place, r11));
    check(out.lock().xadd(place, eax));
    check(out.xchg(place, rdx));
    check(out.imul(eax, place, 1000));
    for (const uint32_t size : {1, 2, 4, 8}) {
      check(out.mov(sized(size), 1));
      check(out.cmp(sized(size), size == 1 ? 1 : 1000));
      check(out.add(sized(size), 1));
      check(out.test(sized(size), 1));
      check(out.neg(sized(size)));
    }
  }
}

}  // namespace
}  // namespace siphon
