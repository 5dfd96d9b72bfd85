#pragma once

#include <cstring>
#include <string_view>
#include <vector>

#include "vm/image/image_file.h"

// Numbers and texts, one after another.
namespace siphon::image {

class Output {
 public:
  void number(size_t value) {
    const auto word = static_cast<uint32_t>(value);
    append({reinterpret_cast<const uint8_t*>(&word), sizeof(word)});
  }
  void bytes(Bytes value) {
    number(value.size());
    append(value);
  }
  void text(std::string_view value) { bytes({reinterpret_cast<const uint8_t*>(value.data()), value.size()}); }
  void numbers(const std::vector<uint32_t>& values) {
    number(values.size());
    for (const uint32_t value : values) number(value);
  }

  Bytes written() const { return written_; }

 private:
  void append(Bytes value) { written_.insert(written_.end(), value.begin(), value.end()); }

  std::vector<uint8_t> written_;
};

/// Checks nothing: it reads what this very build has written, under a checksum.
class Input {
 public:
  explicit Input(Bytes bytes) : next_(bytes.data()) {}

  uint32_t number() {
    uint32_t word = 0;
    std::memcpy(&word, take(sizeof(word)).data(), sizeof(word));
    return word;
  }
  Bytes bytes() { return take(number()); }
  std::string_view text() {
    const Bytes value = bytes();
    return {reinterpret_cast<const char*>(value.data()), value.size()};
  }
  /// Reads a count, and calls `action` that many times.
  template <typename Action>
  void repeat(Action action) {
    for (uint32_t left = number(); left > 0; left--) action();
  }

 private:
  Bytes take(size_t size) {
    next_ += size;
    return {next_ - size, size};
  }

  const uint8_t* next_;
};

}  // namespace siphon::image
