#include "vm/cache/cache_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

#include "vm/base/bits.h"

namespace siphon::cache {
namespace {

constexpr uint64_t kMagic = 0x4143'4E4F'4850'4953;  // SIPHONCA

struct Header {
  uint64_t magic;
  uint64_t environment;
  uint64_t fileSize;
  uint64_t recordCount;
  uint64_t indexChecksum;
};

template <typename T>
std::span<uint8_t> bytesOf(std::span<T> items) {
  return {reinterpret_cast<uint8_t*>(items.data()), items.size_bytes()};
}

}  // namespace

std::optional<CacheFile> CacheFile::open(File file, uint64_t environment, std::string& fault) {
  const auto fail = [&](const char* cause) {
    fault = cause;
    return std::nullopt;
  };
  // It stays open, so it must not take the place of a standard stream that was closed.
  if (file.descriptor() <= STDERR_FILENO) file = File(fcntl(file.descriptor(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  Header header{};
  struct stat status{};
  if (fstat(file.descriptor(), &status) != 0 || !file.readAt(0, bytesOf(std::span(&header, 1)))) {
    return fail("it is truncated");
  }
  CacheFile opened;
  const auto size = static_cast<uint64_t>(status.st_size);
  if (header.magic != kMagic) return fail("it is not a cache");
  if (header.environment != environment) return fail("it was made for another VM, JDK or processor");
  if (header.fileSize > size) return fail("it is truncated");
  if (header.recordCount > size / sizeof(Record)) return fail("it is damaged");
  opened.records_.resize(header.recordCount);
  const std::span<uint8_t> index = bytesOf(std::span(opened.records_));
  if (!file.readAt(sizeof(header), index) || checksum(index) != header.indexChecksum) return fail("it is damaged");
  for (uint32_t i = 0; i < opened.records_.size(); i++) opened.buckets_.resize(bucketOf(opened.records_[i].key) + 1, i);
  opened.buckets_.resize(size_t{1} << kBucketBits, opened.records_.size());
  opened.file_ = std::move(file);
  return opened;
}

bool CacheFile::write(const File& file, uint64_t environment, std::vector<Record> records,
                      FunctionRef<Bytes(size_t)> contentOf) {
  constexpr size_t kBufferSize = 64 * kKB;
  const std::span<uint8_t> index = bytesOf(std::span(records));
  size_t end = sizeof(Header) + index.size();
  for (Record& record : records) record.offset = std::exchange(end, end + record.size);
  Header header{kMagic, environment, end, records.size(), checksum(index)};
  if (!file.write(bytesOf(std::span(&header, 1))) || !file.write(index)) return false;
  std::vector<uint8_t> buffer;
  for (size_t i = 0; i < records.size(); i++) {
    const Bytes content = contentOf(i);
    buffer.insert(buffer.end(), content.begin(), content.end());
    if (buffer.size() < kBufferSize) continue;
    if (!file.write(buffer)) return false;
    buffer.clear();
  }
  return file.write(buffer);
}

std::span<const CacheFile::Record> CacheFile::find(uint64_t first, uint64_t last) const {
  const auto begin = std::find_if(records_.begin() + buckets_[bucketOf(first)], records_.end(),
                                  [first](const Record& record) { return record.key >= first; });
  return {begin, std::find_if(begin, records_.end(), [last](const Record& record) { return record.key > last; })};
}

bool CacheFile::read(const Record& record, std::vector<uint8_t>& content) const {
  content.resize(record.size);
  return (content.empty() || file_.readAt(record.offset, content)) && checksum(content, record.key) == record.checksum;
}

}  // namespace siphon::cache
