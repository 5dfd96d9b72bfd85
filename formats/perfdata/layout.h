// HotSpot's counter file, /tmp/hsperfdata_<user>/<pid>, in format 2.0: a header, then entries back to back.
//
// The VM maps the file and stores into it with no lock, so two counters may be read at different moments.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace siphon::perfdata {

constexpr std::string_view kFolderPrefix = "hsperfdata_";
constexpr std::array<uint8_t, 4> kMagic{0xca, 0xfe, 0xc0, 0xc0};
constexpr uint8_t kLittleEndian = 1;
constexpr uint8_t kMajorVersion = 2;
/// What a VM writes by default. Stock readers want a multiple of the page size.
constexpr size_t kFileSize = 32 * 1024;
/// The most that -XX:PerfDataMemorySize allows.
constexpr size_t kMaxFileSize = 2 * 1024 * 1024;
/// A VM cuts a constant string to this length.
constexpr size_t kMaxTextLength = 1024;

enum class Type : uint8_t { kNumber = 'J', kText = 'B' };
enum class Units : uint8_t { kNone = 1, kBytes, kTicks, kEvents, kString, kHertz };
/// Stock readers read a constant only once.
enum class Variability : uint8_t { kConstant = 1, kMonotonic, kVariable };

struct Header {
  std::array<uint8_t, 4> magic;
  uint8_t byteOrder;
  uint8_t majorVersion;
  uint8_t minorVersion;
  uint8_t ready;
  uint32_t usedBytes;
  uint32_t overflowBytes;
  int64_t lastEntryTicks;
  uint32_t firstEntry;
  uint32_t entryCount;
};

/// Offsets count from the entry's start. The name ends with NUL; a number is aligned to 8 bytes.
struct EntryHeader {
  uint32_t length;
  uint32_t nameOffset;
  uint32_t vectorLength;  ///< 0 for a number; for a text its room, terminator included.
  Type type;
  uint8_t isSupported;  ///< Set on the java.* names.
  Units units;
  Variability variability;
  uint32_t dataOffset;
};

static_assert(sizeof(Header) == 32 && sizeof(EntryHeader) == 20);

}  // namespace siphon::perfdata
