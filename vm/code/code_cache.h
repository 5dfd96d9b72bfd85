#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "vm/base/address_space.h"

namespace siphon {

/// The header of one block of executable memory.
struct alignas(8) CodeBlob {
  enum class Kind : uint8_t { kStubs, kInterpreter, kCompiled };

  Kind kind;
  /// Of the whole block, with this header.
  uint32_t size;
};

/// Executable and writable memory below 4 GB. Safe for any thread.
class CodeCache {
 public:
  static constexpr size_t kAlignment = 64;

  static bool initialize();
  /// A zeroed block of at least `size` bytes whose header is filled in; null if the cache is full.
  static CodeBlob* allocate(CodeBlob::Kind kind, size_t size);
  static void free(CodeBlob* blob);
  /// The block that holds `pc`, or null. Constant time and without locks, so a signal handler may ask.
  static CodeBlob* find(const void* pc);

  static size_t usedBytes();
  static size_t capacity();
  /// Names a range of code for perf, under -XX:+WritePerfMap.
  static void describe(const void* start, size_t size, std::string_view name);
};

}  // namespace siphon
