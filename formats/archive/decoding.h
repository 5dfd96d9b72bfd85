// What the jimage and zip readers share.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/archive/mapped_file.h"

namespace siphon::archive {

/// Only class files and manifests are read here, and a small archive may claim gigabytes for one.
constexpr uint64_t kMaxEntrySize = 256 << 20;

/// Empty unless the whole range lies inside `bytes`.
inline Bytes slice(Bytes bytes, uint64_t offset, uint64_t size) {
  return offset <= bytes.size() && size <= bytes.size() - offset ? bytes.subspan(offset, size) : Bytes();
}

/// A little-endian integer, or 0 if it lies outside `bytes`.
template <typename T>
T load(Bytes bytes, uint64_t offset) {
  T value = 0;
  const Bytes field = slice(bytes, offset, sizeof value);
  if (!field.empty()) std::memcpy(&value, field.data(), sizeof value);
  return value;
}

inline std::string_view asText(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

enum class DeflateFraming : uint8_t { kRaw, kZlib };

/// Nothing unless `input` inflates to exactly `size` bytes.
std::optional<Bytes> inflateInto(std::vector<uint8_t>& buffer, Bytes input, uint64_t size, DeflateFraming framing);

}  // namespace siphon::archive
