#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <stdexcept>
#include <vector>

struct gzFile_s;

namespace siphon::hprof {

/// The bytes end, or make no sense, from here on. What came before is still good.
class Damage : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A big-endian number of 1, 2, 4 or 8 bytes.
inline uint64_t decode(const uint8_t* bytes, size_t size) {
  auto as = [&](auto number) {
    std::memcpy(&number, bytes, sizeof number);
    return __builtin_bswap64(number) >> (64 - 8 * sizeof number);
  };
  return size == 8 ? as(uint64_t{}) : size == 4 ? as(uint32_t{}) : size == 2 ? as(uint16_t{}) : *bytes;
}

/// The bytes of a plain or gzipped file, through a small window. Reading past their end throws Damage.
class Input {
 public:
  /// Is told how many bytes of the file itself have been read.
  using Progress = std::function<void(uint64_t)>;

  /// Reads a regular file through a copy of the descriptor.
  Input(int descriptor, Progress progress);
  Input(const Input&) = delete;
  ~Input();

  /// The bytes are valid until the next call.
  const uint8_t* take(size_t size) {
    if (end_ - next_ < size) [[unlikely]]
      require(size);
    next_ += size;
    return window_.data() + next_ - size;
  }
  uint64_t number(size_t size) { return decode(take(size), size); }
  void skip(uint64_t size) {
    while (size > end_ - next_) {
      size -= end_ - next_;
      next_ = end_;
      require(1);
    }
    next_ += size;
  }
  bool isAtEnd() { return next_ == end_ && !fill(); }

  uint64_t offset() const { return windowOffset_ + next_; }
  /// Going back in a gzipped file inflates it again from its start.
  void seek(uint64_t offset);

 private:
  bool fill();
  void require(size_t size);

  gzFile_s* file_;
  Progress progress_;
  std::vector<uint8_t> window_;
  uint64_t windowOffset_ = 0;
  size_t next_ = 0;
  size_t end_ = 0;
};

}  // namespace siphon::hprof
