// The binary HPROF format, version 1.0.2. All numbers are big-endian.
//
// A file is the magic text with its NUL, u4 size of an id, u8 time in milliseconds, and then records: u1 Tag,
// u4 microseconds, u4 length, body. The body of a heap segment is a run of items, each of which starts with a HeapTag.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace siphon::hprof {

inline constexpr std::string_view kMagic = "JAVA PROFILE 1.0.2";

/// Names an object; 0 is null. Texts and frames are numbered apart. With four bytes, analysers take a header for 8
/// bytes and a reference for 4, which is Siphon's layout.
using Id = uint32_t;

enum class Tag : uint8_t {
  kText = 0x01,
  kLoadClass = 0x02,
  kFrame = 0x04,
  kTrace = 0x05,
  kWholeHeap = 0x0C,  ///< Version 1.0.1 has this one record in place of segments, and no kHeapEnd.
  kHeapSegment = 0x1C,
  kHeapEnd = 0x2C,
};

enum class HeapTag : uint8_t {
  kGlobalRoot = 0x01,
  kLocalRoot = 0x02,
  kFrameRoot = 0x03,
  kNativeStackRoot = 0x04,
  kClassRoot = 0x05,
  kThreadBlockRoot = 0x06,
  kMonitorRoot = 0x07,
  kThreadRoot = 0x08,
  kOtherRoot = 0xFF,
  kClass = 0x20,
  kInstance = 0x21,
  kObjectArray = 0x22,
  kPrimitiveArray = 0x23,
};

/// The primitive types have the codes of the `newarray` instruction.
enum class Type : uint8_t { kObject = 2, kBoolean = 4, kChar, kFloat, kDouble, kByte, kShort, kInt, kLong };

constexpr size_t sizeOf(Type type) {
  return type == Type::kObject ? sizeof(Id) : size_t{1} << (static_cast<uint8_t>(type) & 3);
}

/// The serial number of a trace with no frames, which stands where an object's allocation site would.
inline constexpr uint32_t kEmptyTrace = 1;
inline constexpr size_t kRecordHeaderSize = 9;

/// Each number takes the size of its type. Returns the end.
template <typename... Numbers>
[[gnu::always_inline]] inline uint8_t* encode(uint8_t* out, Numbers... numbers) {
  auto one = [&]<typename Number>(Number number) {
    const uint64_t swapped = __builtin_bswap64(static_cast<uint64_t>(number)) >> (64 - 8 * sizeof number);
    std::memcpy(out, &swapped, sizeof number);
    out += sizeof number;
  };
  (one(numbers), ...);
  return out;
}

/// Encodes the `size` bytes of one value that lies in memory in the machine's order. Returns the end.
[[gnu::always_inline]] inline uint8_t* encodeValue(uint8_t* out, const void* value, size_t size) {
  auto as = [&](auto number) {
    std::memcpy(&number, value, sizeof number);
    return encode(out, number);
  };
  return size == 4 ? as(uint32_t{}) : size == 8 ? as(uint64_t{}) : size == 1 ? as(uint8_t{}) : as(uint16_t{});
}

}  // namespace siphon::hprof
