#pragma once

#include <sys/stat.h>
#include <sys/types.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace siphon::tools {

/// Owns a file descriptor. Where one could not be opened it is empty, and errno says why.
class File {
 public:
  explicit File(int descriptor = -1) : descriptor_(descriptor) {}
  File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  File& operator=(File&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~File();

  static File open(const std::string& path, int flags);
  /// For a folder: opens a path below it.
  File openAt(const std::string& path, int flags) const;
  /// For a folder: opens a path as if the folder were the root, which no link in it can lead out of.
  File openInside(const std::string& path, int flags) const;

  explicit operator bool() const { return descriptor_ >= 0; }
  int descriptor() const { return descriptor_; }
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

 private:
  int descriptor_;
};

/// The path from the root, with the links in its existing part resolved.
std::string absolutePath(const std::string& path);

}  // namespace siphon::tools
