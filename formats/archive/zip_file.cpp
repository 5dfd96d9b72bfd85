// Field offsets follow PKWARE's APPNOTE.TXT, section 4.3.
#include "formats/archive/zip_file.h"

#include <algorithm>
#include <bit>
#include <ctime>

#include "formats/archive/decoding.h"

namespace siphon::archive {
namespace {

constexpr uint32_t kLocalSignature = 0x04034b50;
constexpr uint32_t kCentralSignature = 0x02014b50;
constexpr uint32_t kEndSignature = 0x06054b50;
constexpr uint32_t kEnd64Signature = 0x06064b50;
constexpr uint32_t kLocator64Signature = 0x07064b50;
constexpr uint64_t kLocalSize = 30;
constexpr uint64_t kCentralSize = 46;
constexpr uint64_t kEndSize = 22;
constexpr uint64_t kEnd64Size = 56;
constexpr uint64_t kLocator64Size = 20;
constexpr uint16_t kZip64Extra = 0x0001;
constexpr uint16_t kNtfsExtra = 0x000a;
constexpr uint16_t kTimestampExtra = 0x5455;
constexpr uint16_t kStored = 0;
constexpr uint16_t kDeflated = 8;

struct Directory {
  Bytes records;
  uint64_t prefixSize;
};

/// The directory that an end record describes, if one is really there: a comment may contain the signature too.
std::optional<Directory> directoryEndingAt(Bytes file, uint64_t end) {
  uint64_t size = load<uint32_t>(file, end + 12);
  uint64_t offset = load<uint32_t>(file, end + 16);
  if (load<uint32_t>(file, end - kLocator64Size) == kLocator64Signature) {
    // The locator's own offset leaves out a prefix, so look first where the record nearly always is.
    for (const uint64_t end64 : {end - kLocator64Size - kEnd64Size, load<uint64_t>(file, end - kLocator64Size + 8)}) {
      if (load<uint32_t>(file, end64) != kEnd64Signature) continue;
      size = load<uint64_t>(file, end64 + 40);
      offset = load<uint64_t>(file, end64 + 48);
      end = end64;
      break;
    }
  }
  if (size > end || offset > end - size) return std::nullopt;
  const Bytes records = file.subspan(end - size, size);
  if (size != 0 && load<uint32_t>(records, 0) != kCentralSignature) return std::nullopt;
  return Directory{records, end - size - offset};
}

std::optional<Directory> findDirectory(Bytes file) {
  for (uint64_t after = kEndSize; after <= std::min(file.size(), kEndSize + UINT16_MAX); after++) {
    const uint64_t end = file.size() - after;
    if (load<uint32_t>(file, end) != kEndSignature) continue;
    const bool endsTheFile = load<uint16_t>(file, end + 20) == after - kEndSize;
    const std::optional<Directory> directory = directoryEndingAt(file, end);
    if (directory && (endsTheFile || !directory->records.empty())) return directory;
  }
  return std::nullopt;
}

Bytes extraField(Bytes extra, uint16_t id) {
  for (uint64_t at = 0; at + 4 <= extra.size(); at += 4 + load<uint16_t>(extra, at + 2)) {
    if (load<uint16_t>(extra, at) == id) return slice(extra, at + 4, load<uint16_t>(extra, at + 2));
  }
  return {};
}

/// Removes one record from the front of the central directory.
std::optional<ZipFile::Entry> takeEntry(Bytes& records) {
  const uint64_t nameSize = load<uint16_t>(records, 28);
  const uint64_t extraSize = load<uint16_t>(records, 30);
  const uint64_t recordSize = kCentralSize + nameSize + extraSize + load<uint16_t>(records, 32);
  if (load<uint32_t>(records, 0) != kCentralSignature || recordSize > records.size()) return std::nullopt;
  ZipFile::Entry entry{.name = asText(records.subspan(kCentralSize, nameSize)),
                       .extra = records.subspan(kCentralSize + nameSize, extraSize),
                       .headerOffset = load<uint32_t>(records, 42),
                       .compressedSize = load<uint32_t>(records, 20),
                       .size = load<uint32_t>(records, 24),
                       .dosTime = load<uint32_t>(records, 12),
                       .method = load<uint16_t>(records, 10),
                       .isEncrypted = (load<uint16_t>(records, 8) & 1) != 0};
  uint64_t wide = 0;
  for (uint64_t* field : {&entry.size, &entry.compressedSize, &entry.headerOffset}) {
    if (*field == UINT32_MAX) *field = load<uint64_t>(extraField(entry.extra, kZip64Extra), 8 * wide++);
  }
  records = records.subspan(recordSize);
  return entry;
}

}  // namespace

int64_t ZipFile::Entry::modifiedMillis() const {
  if (const Bytes stamp = extraField(extra, kTimestampExtra); stamp.size() >= 5 && (stamp[0] & 1) != 0) {
    return int64_t{load<int32_t>(stamp, 1)} * 1000;
  }
  if (const Bytes ntfs = extraField(extra, kNtfsExtra); ntfs.size() >= 32) {
    constexpr int64_t kMillisFrom1601To1970 = 11'644'473'600'000;
    return load<int64_t>(ntfs, 8) / 10'000 - kMillisFrom1601To1970;
  }
  const auto bits = [this](int shift, int width) { return static_cast<int>(dosTime >> shift & ((1U << width) - 1)); };
  std::tm time{};
  time.tm_year = 80 + bits(25, 7);
  time.tm_mon = bits(21, 4) - 1;
  time.tm_mday = bits(16, 5);
  time.tm_hour = bits(11, 5);
  time.tm_min = bits(5, 6);
  time.tm_sec = bits(0, 5) * 2;
  time.tm_isdst = -1;
  return int64_t{std::mktime(&time)} * 1000;
}

std::string ZipFile::Entry::whyUnreadable() const {
  if (isEncrypted) return "it is encrypted";
  if (size > kMaxEntrySize) return "it is larger than " + std::to_string(kMaxEntrySize >> 20) + " MB";
  if (method == kStored || method == kDeflated) return "it is damaged";
  return "it is compressed by method " + std::to_string(method) + ", and jars allow only deflate";
}

std::optional<ZipFile> ZipFile::open(const std::string& path, std::string& error) {
  std::optional<MappedFile> file = MappedFile::open(path, error);
  if (!file) return std::nullopt;
  ZipFile zip(std::move(*file));
  std::optional<Directory> directory = findDirectory(zip.file_.bytes());
  if (!directory) {
    error = "zip END header not found";
    return std::nullopt;
  }
  zip.archive_ = zip.file_.bytes().subspan(directory->prefixSize);
  while (!directory->records.empty()) {
    const std::optional<Entry> entry = takeEntry(directory->records);
    if (!entry) {
      error = "invalid CEN header";
      return std::nullopt;
    }
    zip.entries_.push_back(*entry);
  }
  zip.slots_.resize(std::bit_ceil(2 * zip.entries_.size() + 1));
  for (uint32_t i = 0; i < zip.entries_.size(); i++) zip.slots_[zip.slotOf(zip.entries_[i].name)] = i + 1;
  return zip;
}

size_t ZipFile::slotOf(std::string_view name) const {
  const size_t mask = slots_.size() - 1;
  size_t slot = std::hash<std::string_view>()(name) & mask;
  while (slots_[slot] != 0 && entries_[slots_[slot] - 1].name != name) slot = (slot + 1) & mask;
  return slot;
}

const ZipFile::Entry* ZipFile::find(std::string_view name) const {
  const uint32_t number = slots_[slotOf(name)];
  return number != 0 ? &entries_[number - 1] : nullptr;
}

std::optional<Bytes> ZipFile::read(const Entry& entry, std::vector<uint8_t>& buffer) const {
  if (entry.isEncrypted || entry.size > kMaxEntrySize) return std::nullopt;
  const Bytes header = slice(archive_, entry.headerOffset, kLocalSize);
  if (load<uint32_t>(header, 0) != kLocalSignature) return std::nullopt;
  const uint64_t start = entry.headerOffset + kLocalSize + load<uint16_t>(header, 26) + load<uint16_t>(header, 28);
  const Bytes data = slice(archive_, start, entry.compressedSize);
  if (entry.method == kDeflated) return inflateInto(buffer, data, entry.size, DeflateFraming::kRaw);
  if (entry.method == kStored && data.size() == entry.size) return data;
  return std::nullopt;
}

}  // namespace siphon::archive
