#pragma once

#include <cstdint>

#include "vm/base/address_space.h"
#include "vm/base/assert.h"

namespace siphon {

/// Memory for a collector's stack, reserved for the worst case so that a push needs no check.
class WorkStack {
 public:
  explicit WorkStack(size_t bytes) : region_(reserveRegion(kKeptBytes + bytes)) {
    if (region_.empty()) fatalError("no addresses are left for the collector's stack");
  }

  template <typename T>
  T* base() const {
    return reinterpret_cast<T*>(region_.begin);
  }

  /// Gives back what an unusually deep collection has touched. No entry is zero.
  void trim() const {
    Region deep{region_.begin + kKeptBytes, region_.end};
    if (*reinterpret_cast<uint64_t*>(deep.begin) != 0) discardPages(deep);
  }

 private:
  static constexpr size_t kKeptBytes = 256 * kKB;

  Region region_;
};

}  // namespace siphon
