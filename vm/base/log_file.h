#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "vm/base/bits.h"

namespace siphon {

struct LogRotation {
  /// Old files that are kept, as `name.0` and so on. With none, the file is emptied at the start and grows freely.
  uint64_t fileCount = 5;
  /// The size at which the file is set aside; 0 is never.
  uint64_t fileSize = 20 * kMB;
};

/// A stream or a file that takes log lines. For one thread at a time.
class LogFile {
 public:
  explicit LogFile(int descriptor) : descriptor_(descriptor) {}
  /// Sets the log of an earlier run aside. Only a regular file is rotated. If that fails, errno tells why.
  static std::optional<LogFile> open(std::string path, LogRotation rotation);

  /// A log that cannot be written stops nothing. A file says so once, on stderr.
  void write(std::string_view line);

 private:
  std::string archiveName(uint64_t number) const;
  uint64_t unusedOrOldestArchive() const;
  void setAside();
  bool create(int extraFlags);

  int descriptor_;
  std::string path_;
  LogRotation rotation_{.fileCount = 0};
  uint64_t size_ = 0;
  uint64_t nextArchive_ = 0;
  bool hasWarned_ = false;
};

}  // namespace siphon
