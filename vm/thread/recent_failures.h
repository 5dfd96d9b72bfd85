#pragma once

#include <array>
#include <cstdint>

#include "vm/thread/call_path.h"

namespace siphon {

/// The exceptions that a thread's compiled code has lately made for failed checks; see jit/repeated_failures.cpp. Every
/// collection drops it, so it holds no roots and never outlives code or a class.
struct RecentFailures {
  static constexpr size_t kPathCount = 4;
  static constexpr int kIndexBits = 8;
  /// 2^32 over the golden ratio, which sends neighbouring operands to entries of their own.
  static constexpr uint32_t kSpread = 0x9E3779B9;

  /// An exception, and all that its class, message and stack trace depend on.
  struct Entry {
    /// The return address of the check's call of the runtime, plus the fingerprint of the calls that led to its frame.
    uint64_t place = 0;
    int32_t first = 0;
    int32_t second = 0;
    /// As its constructor left it: the program only ever gets copies.
    Ref exception;
  };

  Entry& entryFor(uint64_t place, int32_t first, int32_t second) {
    return entries[static_cast<uint32_t>(place + first + second) * kSpread >> (32 - kIndexBits)];
  }

  std::array<Entry, 1 << kIndexBits> entries;
  std::array<CallPath, kPathCount> paths;
  size_t pathsRecorded = 0;
};

}  // namespace siphon
