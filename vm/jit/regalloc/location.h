#pragma once

#include <array>
#include <cstdint>

#include "vm/code/calling_convention.h"

namespace siphon::jit {

/// A place for a value.
class Location {
 public:
  static constexpr int kRegisterCount = kGprCount + kFloatRegisterCount;

  constexpr Location() = default;
  constexpr Location(Gpr gpr) : code_(static_cast<int>(gpr)) {}
  /// General registers come first.
  static constexpr Location ofRegister(int number) { return Location(number); }
  static constexpr Location ofFloatRegister(int number) { return Location(kGprCount + number); }
  static constexpr Location ofSlot(int slot) { return Location(kFirstSlot + slot); }
  /// Where the calling convention has this argument slot.
  static constexpr Location ofArgument(int slot) {
    return slot < kArgumentRegisterCount ? Location(kArgumentRegisters[slot]) : ofThreadArgument(slot);
  }
  static constexpr Location ofThreadArgument(int slot) { return Location(kRegisterCount + slot); }

  /// A constant has none.
  constexpr bool exists() const { return code_ >= 0; }
  constexpr bool isRegister() const { return code_ >= 0 && code_ < kRegisterCount; }
  constexpr bool isGpr() const { return code_ >= 0 && code_ < kGprCount; }
  constexpr bool isFloatRegister() const { return isRegister() && !isGpr(); }
  constexpr bool isSlot() const { return code_ >= kFirstSlot; }

  constexpr int registerNumber() const { return code_; }
  constexpr Gpr gpr() const { return static_cast<Gpr>(code_); }
  constexpr int floatRegister() const { return code_ - kGprCount; }
  constexpr int slot() const { return code_ - kFirstSlot; }
  /// The index in Thread::arguments.
  constexpr int argumentSlot() const { return code_ - kRegisterCount; }

  constexpr bool operator==(const Location&) const = default;

 private:
  static constexpr int kFirstSlot = kRegisterCount + kMaxArgumentSlots;

  constexpr explicit Location(int code) : code_(code) {}

  int32_t code_ = -1;
};

/// In the order in which they are handed out: argument registers last, so that hints find them free.
inline constexpr std::array kAllocatableGprs = {Gpr::kRax, Gpr::kRbx, Gpr::kRbp, Gpr::kR12, Gpr::kR13, Gpr::kR14,
                                                Gpr::kR9,  Gpr::kR8,  Gpr::kRdi, Gpr::kRcx, Gpr::kRdx, Gpr::kRsi};
/// The last float register is scratch.
inline constexpr int kAllocatableFloatRegisters = kFloatRegisterCount - 1;

constexpr bool survivesLeafCall(Location location) {
  return location == Gpr::kRbx || location == Gpr::kRbp || (location.isGpr() && location.gpr() >= Gpr::kR12);
}

}  // namespace siphon::jit
