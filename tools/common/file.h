#pragma once

#include <sys/stat.h>
#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "formats/owned_descriptor.h"

namespace siphon::tools {

class File : public OwnedDescriptor {
 public:
  using OwnedDescriptor::OwnedDescriptor;

  static File open(const std::string& path, int flags);
  /// For a folder: opens a path below it.
  File openAt(const std::string& path, int flags) const;
  /// For a folder: opens a path as if the folder were the root, which no link in it can lead out of.
  File openInside(const std::string& path, int flags) const;

  /// All zero on failure.
  struct stat status() const;
  /// A path to this very file, whatever has happened to its name since.
  std::string pinnedPath() const;

  /// Nothing on an error, or when there are more than `limit` bytes.
  std::optional<std::string> readAll(size_t limit) const;
  /// Fewer bytes, or none, where the file ends or cannot be read.
  std::vector<char> readAt(off_t offset, size_t size) const;
  /// For a folder: the names in it.
  std::vector<std::string> list() const;
};

/// The path from the root, with the links in its existing part resolved.
std::string absolutePath(const std::string& path);

}  // namespace siphon::tools
