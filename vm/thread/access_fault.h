#pragma once

namespace siphon {

/// Compiled code has touched a mapping past the end of its file, and the instruction was skipped. No exception can be
/// thrown there, so the thread's stack limit stays poisoned until the next method that it enters throws one.
inline constinit thread_local bool accessFaultIsPending = false;

inline constexpr char kAccessFaultMessage[] = "a fault occurred in an unsafe memory access operation";

}  // namespace siphon
