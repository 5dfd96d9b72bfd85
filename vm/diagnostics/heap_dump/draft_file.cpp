#include "vm/diagnostics/heap_dump/draft_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace siphon {

DraftFile::~DraftFile() {
  if (!draftPath_.empty()) unlink(draftPath_.c_str());
  if (descriptor_ >= 0) close(descriptor_);
}

int DraftFile::create() {
  if (struct stat existing{}; lstat(path_.c_str(), &existing) == 0) return EEXIST;
  if (errno != ENOENT || path_.empty()) return errno;
  constexpr std::string_view kSuffix = ".part";
  std::string name = path_.substr(0, path_.rfind('/') + 1) + "siphon-XXXXXX" + std::string(kSuffix);
  descriptor_ = mkostemps(name.data(), kSuffix.size(), O_CLOEXEC);
  if (descriptor_ < 0) return errno;
  draftPath_ = name;
  return 0;
}

int DraftFile::publish() {
  // Not every file system can link, or rename without replacing, but all can claim a name.
  const int claim = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (claim < 0) return errno;
  close(claim);
  if (std::rename(draftPath_.c_str(), path_.c_str()) != 0) {
    const int error = errno;
    unlink(path_.c_str());
    return error;
  }
  draftPath_.clear();
  return 0;
}

int64_t DraftFile::size() const {
  struct stat status{};
  return fstat(descriptor_, &status) == 0 ? status.st_size : 0;
}

}  // namespace siphon
