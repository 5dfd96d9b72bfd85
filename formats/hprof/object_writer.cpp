#include "formats/hprof/object_writer.h"

#include <algorithm>

namespace siphon::hprof {
namespace {

/// Small enough to stay in the second-level cache until the kernel has copied it.
constexpr size_t kBufferSize = 256 << 10;
constexpr size_t kLargestBufferedArray = kBufferSize / 4;
/// Leaves room for the other items of the segment.
constexpr size_t kLargestArray = UINT32_MAX - (size_t{64} << 20);
constexpr size_t kArrayHeaderSize = 13;

template <size_t kSize>
void encodeEach(uint8_t* out, const uint8_t* in, size_t bytes) {
  for (size_t at = 0; at < bytes; at += kSize) encodeValue(out + at, in + at, kSize);
}

void encodeElements(uint8_t* out, const uint8_t* in, size_t bytes, size_t elementSize) {
  switch (elementSize) {
    case 2:
      return encodeEach<2>(out, in, bytes);
    case 4:
      return encodeEach<4>(out, in, bytes);
    case 8:
      return encodeEach<8>(out, in, bytes);
    default:
      std::copy_n(in, bytes, out);
  }
}

}  // namespace

ObjectWriter::ObjectWriter(Sink sink) : sink_(std::move(sink)), buffer_(kBufferSize) {}

void ObjectWriter::addArray(Id id, Id arrayClass, Type type, const void* elements, uint32_t length) {
  const size_t elementSize = sizeOf(type);
  if (length * elementSize > kLargestArray) length = kLargestArray / elementSize;
  const size_t bytes = length * elementSize;
  const size_t buffered = bytes <= kLargestBufferedArray ? bytes : 0;
  uint8_t* out = type == Type::kObject ? encode(reserve(kArrayHeaderSize + sizeof arrayClass + buffered),
                                                HeapTag::kObjectArray, id, kEmptyTrace, length, arrayClass)
                                       : encode(reserve(kArrayHeaderSize + sizeof type + buffered),
                                                HeapTag::kPrimitiveArray, id, kEmptyTrace, length, type);
  const auto* in = static_cast<const uint8_t*>(elements);
  if (buffered == bytes) return encodeElements(out, in, bytes, elementSize);
  flush(bytes);
  for (size_t done = 0; done < bytes; done += kBufferSize) {
    const size_t count = std::min(bytes - done, kBufferSize);
    encodeElements(buffer_.data(), in + done, count, elementSize);
    sink_({buffer_.data(), count});
  }
}

void ObjectWriter::finish() {
  flush();
  encode(buffer_.data(), Tag::kHeapEnd, uint32_t{0}, uint32_t{0});
  sink_({buffer_.data(), kRecordHeaderSize});
}

void ObjectWriter::makeRoom(size_t size) {
  flush();
  buffer_.resize(std::max(buffer_.size(), used_ + size));
}

void ObjectWriter::flush(size_t restSize) {
  if (used_ == kRecordHeaderSize) return;
  encode(buffer_.data(), Tag::kHeapSegment, uint32_t{0}, static_cast<uint32_t>(used_ - kRecordHeaderSize + restSize));
  sink_({buffer_.data(), used_});
  used_ = kRecordHeaderSize;
}

}  // namespace siphon::hprof
