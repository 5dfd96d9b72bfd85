#pragma once

#include <array>
#include <cstdint>

// One convention serves interpreted, compiled and native methods, so they call each other with no adapter frames.
//
//  - The caller puts the callee's Method in kMethodRegister and calls through Method::entry.
//  - Argument slot i (see Value: floats and doubles travel as bits, and a long or double leaves its second slot
//    unspecified) is in kArgumentRegisters[i], or from the eighth on in Thread::arguments[i]. Nothing is passed on the
//    stack, so frames have a fixed size and a method-handle stub can jump to any target. The callee copies the slots
//    into its frame before it calls anything.
//  - The result is a Value in kResultRegister. boolean, byte, char and short are narrowed by the callee.
//  - No register but kThreadRegister survives a call. The stack is 16-aligned at each call, as in C.
//  - An exception does not return: it is pending on the thread, and Stubs::unwind takes it to its handler.
//  - Before it builds its frame, a callee checks that the frame ends above Thread::stackLimit, which is also the
//    safepoint poll. If not, it jumps to Stubs::entryCheckFailed.
namespace siphon {

/// x86-64 register numbers.
enum class Gpr : uint8_t {
  kRax,
  kRcx,
  kRdx,
  kRbx,
  kRsp,
  kRbp,
  kRsi,
  kRdi,
  kR8,
  kR9,
  kR10,
  kR11,
  kR12,
  kR13,
  kR14,
  kR15
};

inline constexpr int kGprCount = 16;
inline constexpr int kFloatRegisterCount = 16;

inline constexpr Gpr kThreadRegister = Gpr::kR15;
inline constexpr Gpr kMethodRegister = Gpr::kRax;
inline constexpr Gpr kResultRegister = Gpr::kRax;
/// Never hold a value across a macro of the assembler or a stub.
inline constexpr Gpr kScratchRegister = Gpr::kR10;
inline constexpr Gpr kSecondScratchRegister = Gpr::kR11;

inline constexpr int kArgumentRegisterCount = 8;
inline constexpr std::array<Gpr, kArgumentRegisterCount> kArgumentRegisters = {
    Gpr::kRsi, Gpr::kRdx, Gpr::kRcx, Gpr::kRdi, Gpr::kR8, Gpr::kR9, Gpr::kRbx, Gpr::kRbp};
/// 255 slots of a descriptor, and an appendix or MemberName.
inline constexpr int kMaxArgumentSlots = 257;

/// A frame up to this size, and whose interpreter frames after a deoptimisation are no larger, may compare the stack
/// pointer itself with the limit.
inline constexpr int kSmallFrameSize = 2048;

/// What a stub saves below the return address when it is called with live registers.
struct SavedRegisters {
  uint64_t gprs[kGprCount];
  uint64_t floats[kFloatRegisterCount];
};

}  // namespace siphon
