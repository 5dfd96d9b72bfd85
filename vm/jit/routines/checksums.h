#pragma once

#include "vm/jit/routines/routine.h"
#include "vm/thread/access_fault.h"

// CRCs from ISA-L and Adler-32 from libdeflate, which choose the best instructions for the processor.
namespace siphon::jit::routines {

enum class Checksum : uint8_t { kCrc32, kCrc32c, kAdler32 };

bool hasIsal();
int32_t updateChecksum(Checksum kind, int32_t sum, uint8_t* bytes, int32_t length);

/// The methods of CRC32C give the end of a range as its `extent`, and the others its length.
constexpr int64_t lengthOfRange(Checksum kind, int32_t from, int32_t extent) {
  return kind == Checksum::kCrc32c ? int64_t{extent} - from : extent;
}

template <Checksum kKind>
int32_t checksumOfArray(int32_t sum, const Array* bytes, int32_t from, int32_t extent) {
  int64_t length = lengthOfRange(kKind, from, extent);
  if (!holdsRange(bytes, from, length)) return kRefused;
  return updateChecksum(kKind, sum, bytes->data<uint8_t>() + from, static_cast<int32_t>(length));
}

template <Checksum kKind>
int32_t checksumOfMemory(int32_t sum, int64_t address, int32_t from, int32_t extent) {
  auto length = static_cast<int32_t>(lengthOfRange(kKind, from, extent));
  auto update = [&] { sum = updateChecksum(kKind, sum, placeOf(nullptr, address + from), length); };
  return address != 0 && length >= 0 && runCatchingBusError(update) ? sum : kRefused;
}

/// For a single byte, entering the library costs more than the sum.
int32_t crc32OfByte(int32_t crc, int32_t value);
int32_t adler32OfByte(int32_t adler, int32_t value);

}  // namespace siphon::jit::routines
