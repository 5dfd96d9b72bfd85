#pragma once

#include <unistd.h>

#include <utility>

#include "vm/base/checksum.h"

namespace siphon {

/// Owns a file descriptor, or none if that is negative.
class File {
 public:
  explicit File(int descriptor = -1) : descriptor_(descriptor) {}
  File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  File& operator=(File other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~File() {
    if (isOpen()) close(descriptor_);
  }

  bool isOpen() const { return descriptor_ >= 0; }
  int descriptor() const { return descriptor_; }

  /// Whether all of `buffer` was filled.
  bool readAt(size_t offset, std::span<uint8_t> buffer) const {
    return pread(descriptor_, buffer.data(), buffer.size(), static_cast<off_t>(offset)) == std::ssize(buffer);
  }
  /// Whether all was written. If not, errno has the cause.
  bool write(Bytes bytes) const {
    while (!bytes.empty()) {
      const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
      if (written < 0) return false;
      bytes = bytes.subspan(written);
    }
    return true;
  }

 private:
  int descriptor_;
};

}  // namespace siphon
