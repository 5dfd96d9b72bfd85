#pragma once

#include <cstdint>
#include <span>
#include <string_view>

// A 64-bit hash that is the same in every run. It finds accidents, and is no defence against chosen input.
namespace siphon {

using Bytes = std::span<const uint8_t>;

uint64_t checksum(Bytes bytes, uint64_t seed = 0);

inline uint64_t checksum(std::string_view text, uint64_t seed = 0) {
  return checksum({reinterpret_cast<const uint8_t*>(text.data()), text.size()}, seed);
}

inline uint64_t checksum(uint64_t number, uint64_t seed) {
  return checksum({reinterpret_cast<const uint8_t*>(&number), sizeof(number)}, seed);
}

}  // namespace siphon
