#pragma once

#include <unistd.h>

#include "formats/owned_descriptor.h"
#include "vm/base/checksum.h"

namespace siphon {

class File : public OwnedDescriptor {
 public:
  using OwnedDescriptor::OwnedDescriptor;

  /// Whether all of `buffer` was filled.
  bool readAt(size_t offset, std::span<uint8_t> buffer) const {
    return pread(descriptor(), buffer.data(), buffer.size(), static_cast<off_t>(offset)) == std::ssize(buffer);
  }
  /// Whether all was written. If not, errno has the cause.
  bool write(Bytes bytes) const {
    while (!bytes.empty()) {
      const ssize_t written = ::write(descriptor(), bytes.data(), bytes.size());
      if (written < 0) return false;
      bytes = bytes.subspan(written);
    }
    return true;
  }
};

}  // namespace siphon
