#pragma once

#include <cstring>
#include <vector>

#include "vm/base/checksum.h"

// Numbers one after another, most of them in a byte or two (LEB128). For the VM's own tables: reading checks nothing.
namespace siphon {

class NumberWriter {
 public:
  void number(uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes.push_back(static_cast<uint8_t>(value | 0x80));
    bytes.push_back(static_cast<uint8_t>(value));
  }
  /// With their count, for NumberReader::repeat().
  void numbers(std::span<const uint32_t> values) {
    number(values.size());
    for (const uint32_t value : values) number(value);
  }
  /// In all its bytes.
  template <typename T>
  void whole(T value) {
    append({reinterpret_cast<const uint8_t*>(&value), sizeof(value)});
  }
  /// With its size.
  void block(Bytes content) {
    number(content.size());
    append(content);
  }
  void text(std::string_view content) { block({reinterpret_cast<const uint8_t*>(content.data()), content.size()}); }
  void append(Bytes content) { bytes.insert(bytes.end(), content.begin(), content.end()); }

  std::vector<uint8_t> bytes;
};

class NumberReader {
 public:
  explicit NumberReader(const uint8_t* bytes) : next_(bytes) {}

  template <typename T = uint32_t>
  T number() {
    uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
      const uint8_t byte = *next_++;
      value |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return static_cast<T>(value);
    }
  }
  template <typename T>
  T whole() {
    T value;
    std::memcpy(&value, take(sizeof(value)).data(), sizeof(value));
    return value;
  }
  Bytes block() { return take(number()); }
  std::string_view text() {
    const Bytes content = block();
    return {reinterpret_cast<const char*>(content.data()), content.size()};
  }
  /// Reads a count, and calls `action` that many times.
  template <typename Action>
  void repeat(Action action) {
    for (uint32_t left = number(); left > 0; left--) action();
  }

  const uint8_t* position() const { return next_; }

 private:
  Bytes take(size_t size) {
    next_ += size;
    return {next_ - size, size};
  }

  const uint8_t* next_;
};

}  // namespace siphon
