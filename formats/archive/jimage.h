// Reads a JDK's lib/modules. All queries are const and safe to make from several threads.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/archive/mapped_file.h"

namespace siphon::archive {

class JImage {
 public:
  /// The resource "/module/parent/base.extension".
  struct Resource {
    std::string_view module;
    std::string_view parent;
    std::string_view base;
    std::string_view extension;
    uint64_t offset = 0;
    uint64_t compressedSize = 0;  ///< 0 if it is stored as it is.
    uint64_t size = 0;

    /// Within the module, such as "java/lang/Object.class".
    std::string name() const;
  };

  static std::optional<JImage> open(const std::string& path, std::string& error, void* preferredAddress = nullptr);

  /// find("java.base", "java/lang/Object.class")
  std::optional<Resource> find(std::string_view module, std::string_view name) const;
  /// findClass("java.base", "java/lang/Object")
  std::optional<Resource> findClass(std::string_view module, std::string_view className) const;
  /// The module with the classes of a package ("java/lang" or "java.lang"), or empty.
  std::string_view moduleOfPackage(std::string_view package) const;

  /// A resource's bytes: straight from the mapping, or inflated into `buffer` if compressed. Nothing if it is damaged
  /// or uses a compression other than zip.
  std::optional<Bytes> read(const Resource& resource, std::vector<uint8_t>& buffer) const;

  /// Resources are numbered in hash order. The modules "modules" and "packages" hold the image's own directories.
  uint32_t resourceCount() const { return count_; }
  Resource resourceAt(uint32_t index) const;

  const MappedFile& file() const { return file_; }
  /// The whole file.
  Bytes mapping() const { return file_.bytes(); }

 private:
  explicit JImage(MappedFile file) : file_(std::move(file)) {}

  std::optional<Resource> findPath(std::string_view module, std::string_view name, std::string_view suffix) const;
  std::string_view stringAt(uint64_t offset) const;

  MappedFile file_;
  uint32_t count_ = 0;
  Bytes redirects_;
  Bytes offsets_;
  Bytes locations_;
  Bytes strings_;
  Bytes contents_;
};

}  // namespace siphon::archive
