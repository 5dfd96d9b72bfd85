#pragma once

#include <cstdint>
#include <string>

namespace siphon {

/// A new file, for its owner alone, that gets its name only when it is whole and never replaces another. Until then
/// its name ends in `.part`. Errors are values of errno, and 0 is success.
class DraftFile {
 public:
  explicit DraftFile(std::string path) : path_(std::move(path)) {}
  DraftFile(const DraftFile&) = delete;
  /// Removes it unless it has been published.
  ~DraftFile();

  int create();
  int publish();

  int descriptor() const { return descriptor_; }
  int64_t size() const;

 private:
  std::string path_;
  std::string draftPath_;
  int descriptor_ = -1;
};

}  // namespace siphon
