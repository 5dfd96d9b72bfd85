#pragma once

#include <atomic>
#include <cstdint>

namespace siphon {

class Object;

/// A place is an object and an offset into it, or null and an address.
template <typename T = uint8_t>
T* placeOf(const Object* base, int64_t offset) {
  return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(base) + offset);
}

/// Compiled code has touched a mapping past the end of its file, and the instruction was skipped. No exception can be
/// thrown there, so the thread's stack limit stays poisoned until the next method that it enters throws one.
inline constinit thread_local bool accessFaultIsPending = false;

inline constexpr char kAccessFaultMessage[] = "a fault occurred in an unsafe memory access operation";

/// Where the handler of faults goes on, if the fault is one of those expected.
struct FaultRecovery {
  /// For __builtin_setjmp(), which costs a short copy far less than the C library's.
  void* resume[5];
  bool anySignal;
};

inline constinit thread_local FaultRecovery* faultRecovery = nullptr;

/// From SIPHON_HAS_FAULTED() until it ends, a fault or abort() makes that macro return again, with true. The code
/// between must hold no resource.
class FaultScope {
 public:
  explicit FaultScope(bool anySignal) { point.anySignal = anySignal; }
  FaultScope(const FaultScope&) = delete;
  ~FaultScope() {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    faultRecovery = nullptr;
  }

  bool arm() {
    faultRecovery = &point;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    return true;
  }

  FaultRecovery point;
};

// The handlers do not block their signal, so there is no mask to save.
#define SIPHON_HAS_FAULTED(scope) (__builtin_setjmp((scope).point.resume) != 0 || !(scope).arm())

/// Runs `action` in such a scope, and returns false if it met a fault. It can never be inlined.
template <typename Action>
bool runCatchingFaults(const Action& action, bool anySignal = true) {
  FaultScope scope(anySignal);
  if (SIPHON_HAS_FAULTED(scope)) return false;
  action();
  return true;
}

/// The same, only for touching a mapping past the end of its file.
template <typename Access>
bool runCatchingBusError(const Access& access) {
  return runCatchingFaults(access, /*anySignal=*/false);
}

}  // namespace siphon
