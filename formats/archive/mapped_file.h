#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace siphon::archive {

using Bytes = std::span<const uint8_t>;

/// A whole regular file, mapped read-only. Moving it leaves the bytes where they are.
class MappedFile {
 public:
  /// On failure, `error` has the cause, such as "No such file or directory".
  /// The mapping is at `preferredAddress` if that is free.
  static std::optional<MappedFile> open(const std::string& path, std::string& error, void* preferredAddress = nullptr);
  /// The same for a file that is open, and may be closed afterwards.
  static std::optional<MappedFile> map(int descriptor, std::string& error, void* preferredAddress = nullptr);

  Bytes bytes() const { return {start_.get(), start_.get_deleter().size}; }
  int64_t modifiedMillis() const { return modifiedMillis_; }

 private:
  struct Unmap {
    size_t size;
    void operator()(uint8_t* start) const;
  };

  MappedFile(uint8_t* start, size_t size, int64_t modifiedMillis)
      : start_(start, Unmap{size}), modifiedMillis_(modifiedMillis) {}

  std::unique_ptr<uint8_t, Unmap> start_;
  int64_t modifiedMillis_;
};

}  // namespace siphon::archive
