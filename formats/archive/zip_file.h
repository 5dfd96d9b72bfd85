// Reads jar and zip files: stored or deflated, zip64, with a prefix such as a shell script, with a comment.
// All queries are const and safe to make from several threads.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/archive/mapped_file.h"

namespace siphon::archive {

class ZipFile {
 public:
  struct Entry {
    std::string_view name;
    Bytes extra;
    uint64_t headerOffset = 0;
    uint64_t compressedSize = 0;
    uint64_t size = 0;
    uint32_t dosTime = 0;  ///< Date in the high half, time in the low.
    uint16_t method = 0;
    bool isEncrypted = false;

    /// As java.util.zip.ZipEntry.getTime: from an extended timestamp, or else the DOS time in the local zone.
    int64_t modifiedMillis() const;
    /// After `read` has failed: the cause, such as "it is encrypted".
    std::string whyUnreadable() const;
  };

  static std::optional<ZipFile> open(const std::string& path, std::string& error);

  /// In the order of the central directory.
  const std::vector<Entry>& entries() const { return entries_; }
  /// Null if there is none. Of several with one name, the last, as in the class library.
  const Entry* find(std::string_view name) const;

  /// An entry's bytes: straight from the mapping if stored, or else inflated into `buffer`. Nothing if it is damaged,
  /// over kMaxEntrySize, encrypted or compressed in some other way.
  std::optional<Bytes> read(const Entry& entry, std::vector<uint8_t>& buffer) const;

 private:
  explicit ZipFile(MappedFile file) : file_(std::move(file)) {}

  size_t slotOf(std::string_view name) const;

  MappedFile file_;
  Bytes archive_;  ///< The file without its prefix: what offsets count from.
  std::vector<Entry> entries_;
  std::vector<uint32_t> slots_;  ///< An open-addressed table of entry numbers plus one.
};

}  // namespace siphon::archive
