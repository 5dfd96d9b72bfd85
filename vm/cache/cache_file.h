#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "vm/base/file.h"
#include "vm/base/function_ref.h"

namespace siphon::cache {

/// Records of bytes, found by key: a header, an index, and then the records.
///
/// A record is read when it is asked for, and checked then. The file is not mapped, so it adds nothing to the resident
/// size, and nothing that is done to it meanwhile can fault the VM.
class CacheFile {
 public:
  struct Record {
    uint64_t key;
    uint64_t checksum;
    uint32_t offset;
    uint32_t size : 24;
    /// Runs that have written the file since one used the record.
    uint32_t age : 8;
  };
  static constexpr size_t kMaxRecordSize = (1 << 24) - 1;

  /// Nothing, and the cause in `fault`, unless it is whole and was written for this environment.
  static std::optional<CacheFile> open(File file, uint64_t environment, std::string& fault);
  /// `records` are in order of key, and their offsets are ignored. `contentOf` has an index into them.
  static bool write(const File& file, uint64_t environment, std::vector<Record> records,
                    FunctionRef<Bytes(size_t)> contentOf);

  std::span<const Record> records() const { return records_; }
  /// Those with keys from `first` to `last`.
  std::span<const Record> find(uint64_t first, uint64_t last) const;
  /// False if it is damaged.
  bool read(const Record& record, std::vector<uint8_t>& content) const;

 private:
  /// Keys are hashes, so their top bits spread them evenly.
  static constexpr int kBucketBits = 11;
  static size_t bucketOf(uint64_t key) { return key >> (64 - kBucketBits); }

  File file_;

  std::vector<Record> records_;
  /// The position of the first record in or after each bucket.
  std::vector<uint32_t> buckets_;
};

}  // namespace siphon::cache
