#pragma once

#include <functional>
#include <span>
#include <vector>

#include "formats/hprof/records.h"

namespace siphon::hprof {

/// Streams the objects of a dump, after its Preamble, in heap segments of bounded size.
class ObjectWriter {
 public:
  using Sink = std::function<void(std::span<const uint8_t>)>;

  explicit ObjectWriter(Sink sink);

  /// Returns where the caller is to encode the `size` bytes of field values.
  uint8_t* addInstance(Id id, Id type, uint32_t size) {
    return encode(reserve(kInstanceHeaderSize + size), HeapTag::kInstance, id, kEmptyTrace, type, size);
  }
  /// `elements` are in the machine's order. Only an array of objects needs its `arrayClass`. A record's length has 32
  /// bits, so an array of more than 4 GB is cut short.
  void addArray(Id id, Id arrayClass, Type type, const void* elements, uint32_t length);
  /// Ends the file.
  void finish();

 private:
  static constexpr size_t kInstanceHeaderSize = 17;

  uint8_t* reserve(size_t size) {
    if (used_ + size > buffer_.size()) [[unlikely]]
      makeRoom(size);
    used_ += size;
    return buffer_.data() + used_ - size;
  }
  void makeRoom(size_t size);
  /// The segment goes on for `restSize` bytes beyond the buffer.
  void flush(size_t restSize = 0);

  Sink sink_;
  /// Starts with room for the segment's header.
  std::vector<uint8_t> buffer_;
  size_t used_ = kRecordHeaderSize;
};

}  // namespace siphon::hprof
