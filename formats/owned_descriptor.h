#pragma once

#include <unistd.h>

#include <cerrno>
#include <utility>

namespace siphon {

/// Owns a file descriptor. Where one could not be opened it has none, and errno says why.
class OwnedDescriptor {
 public:
  explicit OwnedDescriptor(int descriptor = -1) : descriptor_(descriptor) {}
  OwnedDescriptor(OwnedDescriptor&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  OwnedDescriptor& operator=(OwnedDescriptor&& other) noexcept {
    const OwnedDescriptor replaced(std::exchange(descriptor_, std::exchange(other.descriptor_, -1)));
    return *this;
  }
  ~OwnedDescriptor() {
    const int cause = errno;  // Of a failure that the owner has yet to report.
    if (descriptor_ >= 0) close(descriptor_);
    errno = cause;
  }

  explicit operator bool() const { return descriptor_ >= 0; }
  int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
};

}  // namespace siphon
