#pragma once

#include <atomic>
#include <cstdint>

#include "formats/classfile/opcodes.h"
#include "vm/base/result.h"
#include "vm/object/class.h"
#include "vm/runtime/loader/link_state.h"
#include "vm/runtime/resolution.h"
#include "vm/thread/thread.h"

namespace siphon {

/// The first outcome of a resolution, which every later attempt repeats (JVMS 5.4.3): an address below 4 GB, or a
/// LinkageError. Zero bytes are an outcome that is still open.
class Outcome {
 public:
  /// Null unless the resolution has succeeded.
  template <typename T>
  T* valueOrNull() const {
    const uint32_t bits = bits_.load(std::memory_order_acquire);
    return (bits & kFailed) == 0 ? Compact<T>::fromAddress(bits).get() : nullptr;
  }

  bool isOpen() const { return bits_.load(std::memory_order_acquire) == 0; }
  /// Unless it has an outcome.
  void settle(const void* value) { settle(compactAddress(value)); }

  /// Calls `attempt()`, which gives a Result<T*>, if there is no outcome yet. An error is kept in `memory`.
  template <typename T, typename Attempt>
  Result<T*> resolve(Thread& thread, MetadataUnit& memory, Attempt attempt) {
    if (isOpen()) {
      const Result<T*> result = attempt();
      if (result.ok()) {
        settle(result.value());
      } else if (settleOnPendingError(thread, memory)) {
        return Thrown{};
      }
    }
    if (T* value = valueOrNull<T>()) return value;
    return repeatError(thread);
  }

 private:
  static constexpr uint32_t kFailed = 1;

  /// False if another thread was first.
  bool settle(uint32_t bits) {
    uint32_t open = 0;
    return bits_.compare_exchange_strong(open, bits);
  }
  /// Whether the pending exception stands. If not, it has been cleared in favour of another thread's outcome.
  bool settleOnPendingError(Thread& thread, MetadataUnit& memory);
  Thrown repeatError(Thread& thread) const;

  std::atomic<uint32_t> bits_;
};

/// One word for each entry of a class's constant pool, made when the class first resolves something.
///
/// A loadable constant's word is an Outcome. That of a member is a plain cache of what has been found, since a failed
/// member resolution fails in the same way again. Word 0, which has no constant, is for call_targets.cpp.
struct ResolvedConstants {
  static ResolvedConstants& of(Class& type) {
    ResolvedConstants* table = type.linkState->constants.load(std::memory_order_acquire);
    return table != nullptr ? *table : create(type);
  }

  std::atomic<uint32_t>& word(uint16_t index) { return reinterpret_cast<std::atomic<uint32_t>*>(this)[index]; }
  Outcome& outcome(uint16_t index) { return reinterpret_cast<Outcome&>(word(index)); }

 private:
  static ResolvedConstants& create(Class& type);
};

/// The word of a method constant: the address of a CallTarget, plus the InvokeKind that it was resolved for.
class MethodConstant {
 public:
  MethodConstant(Class& from, uint16_t index) : word_(ResolvedConstants::of(from).word(index)) {}

  const CallTarget* targetFor(InvokeKind kind) const {
    const uint32_t word = word_.load(std::memory_order_acquire);
    return Compact<const CallTarget>::fromAddress((word & kKindMask) == static_cast<uint32_t>(kind) ? word & ~kKindMask
                                                                                                    : 0);
  }
  void resolve(InvokeKind kind, const CallTarget& target) {
    word_.store(compactAddress(&target) | static_cast<uint32_t>(kind), std::memory_order_release);
  }

 private:
  static constexpr uint32_t kKindMask = 3;
  static_assert(alignof(CallTarget) > kKindMask);

  std::atomic<uint32_t>& word_;
};

/// Of any invoke but invokedynamic.
inline InvokeKind invokeKindOf(classfile::Opcode opcode) {
  using classfile::Opcode;
  if (opcode == Opcode::kInvokestatic) return InvokeKind::kStatic;
  if (opcode == Opcode::kInvokespecial) return InvokeKind::kSpecial;
  return opcode == Opcode::kInvokevirtual ? InvokeKind::kVirtual : InvokeKind::kInterface;
}

}  // namespace siphon
