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

/// Runs `action`, which holds no resource, and returns false if it met a fault or abort().
template <typename Action>
bool runCatchingFaults(const Action& action, bool anySignal = true) {
  FaultRecovery point;
  point.anySignal = anySignal;
  // The handlers do not block their signal, so there is no mask to save.
  if (__builtin_setjmp(point.resume) != 0) {
    faultRecovery = nullptr;
    return false;
  }
  faultRecovery = &point;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  action();
  std::atomic_signal_fence(std::memory_order_seq_cst);
  faultRecovery = nullptr;
  return true;
}

/// The same, only for touching a mapping past the end of its file.
template <typename Access>
bool runCatchingBusError(const Access& access) {
  return runCatchingFaults(access, /*anySignal=*/false);
}

}  // namespace siphon
