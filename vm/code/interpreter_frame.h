#pragma once

#include <algorithm>
#include <cstdint>

#include "vm/code/calling_convention.h"
#include "vm/object/profile.h"

namespace siphon {

/// The frame of an interpreted or native method, at its stack pointer. From low to high addresses:
///
///   this header | locals | operand stack, growing up | free | lock slots, growing down | return address
///
/// A native method's frame has its arguments as locals, and uses only `method`, `size` and `lockCount`, which is 0.
/// No part points into the stack, so a frame that runs out of lock slots simply moves down.
struct InterpreterFrame {
  Compact<Method> method;
  /// The current instruction. Saved, like `top`, before anything that can look at the frame.
  Compact<const uint8_t> pc;
  /// The site of the instruction at `pc` is at this address plus four times `pc`.
  uintptr_t siteBase;
  /// In bytes, without the return address.
  uint32_t size;
  /// A synchronized method's own lock is the first, and becomes null if a monitorexit releases it.
  uint32_t lockCount;
  /// Bytes from the frame's start to the end of its operand stack. During an invoke, the arguments are gone.
  uint32_t top;
  /// During an invoke: the slots that its result will take.
  uint32_t resultSlots;

  Value* slots() { return reinterpret_cast<Value*>(this + 1); }
  /// Locals and operands.
  uint32_t slotCount() const { return (top - sizeof(InterpreterFrame)) / sizeof(Value); }
  void setSlotCount(size_t count) { top = sizeof(InterpreterFrame) + count * sizeof(Value); }
  /// 0 is the top of the operand stack.
  Value& operand(int depth) { return slots()[slotCount() - 1 - depth]; }

  const void** returnSlot() { return reinterpret_cast<const void**>(reinterpret_cast<uint8_t*>(this) + size); }
  /// Outermost first.
  Ref& lock(uint32_t index) { return *(reinterpret_cast<Ref*>(returnSlot()) - 1 - index); }

  int bci() const { return method->isNative() ? 0 : static_cast<int>(pc - method->bytecodes); }
  void setBci(int bci) { pc = method->bytecodes + bci; }
  template <typename Site>
  Site& site() const {
    return method->profile->site<Site>(bci());
  }

  /// An invoke stores a result even if it has none.
  static constexpr int kSpareSlots = 1;
  /// An entry stores this many argument registers or, if that is not enough, all of them.
  static constexpr int kFewArguments = 4;

  /// Bytes of the frame of `method`, without the return address. `maxLocks` counts a synchronized method's own lock.
  static uint32_t sizeFor(const Method& method, int maxLocks) {
    size_t stored = method.argumentSlots <= kFewArguments ? kFewArguments : kArgumentRegisterCount;
    size_t slots = method.maxLocals + method.maxStack + kSpareSlots;
    return sizeFor(std::max(stored * sizeof(Value), slots * sizeof(Value) + maxLocks * sizeof(Ref)));
  }
  /// Keeps the stack aligned.
  static constexpr uint32_t sizeFor(size_t contentBytes) {
    return alignUp(sizeof(InterpreterFrame) + contentBytes + sizeof(void*), 16) - sizeof(void*);
  }
  /// The profile of a method with bytecodes, with its frameSize and maxLocks set. Safe for any thread.
  static MethodProfile& prepare(Method& method);
};

}  // namespace siphon
