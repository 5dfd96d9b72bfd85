#pragma once

#include <cstdint>
#include <cstring>

namespace siphon {

/// Moves the first and the last `kPart` bytes of a range that is at most twice as long.
template <size_t kPart>
[[gnu::always_inline]] inline void moveEnds(uint8_t* to, const uint8_t* from, size_t size) {
  uint8_t first[kPart];
  uint8_t last[kPart];
  std::memcpy(first, from, kPart);
  std::memcpy(last, from + size - kPart, kPart);
  std::memcpy(to, first, kPart);
  std::memcpy(to + size - kPart, last, kPart);
}

/// As memmove(). Most copies are short, and for those a second call costs more than the copy.
[[gnu::always_inline]] inline void moveBytes(uint8_t* target, const uint8_t* source, size_t size) {
  if (size > 32) {
    size > 64 ? static_cast<void>(std::memmove(target, source, size)) : moveEnds<32>(target, source, size);
  } else if (size >= 16) {
    moveEnds<16>(target, source, size);
  } else if (size >= 8) {
    moveEnds<8>(target, source, size);
  } else if (size >= 4) {
    moveEnds<4>(target, source, size);
  } else if (size >= 2) {
    moveEnds<2>(target, source, size);
  } else if (size == 1) {
    *target = *source;
  }
}

}  // namespace siphon
