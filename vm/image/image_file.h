#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "formats/archive/mapped_file.h"
#include "vm/base/checksum.h"

namespace siphon::image {

/// A file of the image: a header that ties it to one build of the VM and one of the JDK, and then its content.
class ImageFile {
 public:
  static constexpr size_t kHeaderSize = 64;

  /// Whether the header's checksum covers the content. If not, its parts have checksums of their own.
  enum class Check : uint8_t { kWhole, kHeaderOnly };

  /// Nothing, and a line in the log, unless it is whole and was made for this VM and JDK.
  /// Given an address, it is mapped there or not at all.
  static std::optional<ImageFile> open(std::string_view name, Check check, void* address = nullptr);
  /// Replaces the file in one step. Returns the cause of a failure, or else nothing.
  static std::string write(std::string_view name, Check check, Bytes content);

  Bytes content() const { return file_.bytes().subspan(kHeaderSize); }

 private:
  explicit ImageFile(archive::MappedFile file) : file_(std::move(file)) {}

  archive::MappedFile file_;
};

void logNotUsed(std::string_view name, std::string_view reason);

}  // namespace siphon::image
