#include "vm/base/log_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

#include "vm/base/clock.h"

namespace siphon {

std::optional<LogFile> LogFile::open(std::string path, LogRotation rotation) {
  LogFile file(-1);
  file.path_ = std::move(path);
  struct stat status{};
  const bool exists = lstat(file.path_.c_str(), &status) == 0;
  const bool isRegular = !exists || S_ISREG(status.st_mode);
  if (isRegular) file.rotation_ = rotation;
  const bool keepsOld = file.rotation_.fileCount > 0;
  if (keepsOld) file.nextArchive_ = file.unusedOrOldestArchive();
  if (keepsOld && exists) file.setAside();
  return file.create(isRegular && !keepsOld ? O_TRUNC : 0) ? std::optional(file) : std::nullopt;
}

void LogFile::write(std::string_view line) {
  // One write keeps the line whole among those of the program.
  const ssize_t written = ::write(descriptor_, line.data(), line.size());
  if (written > 0) size_ += written;
  if (written < 0 && !path_.empty() && !std::exchange(hasWarned_, true)) {
    dprintf(STDERR_FILENO, "Siphon warning: lines of the log %s are lost: %m\n", path_.c_str());
  }
  if (rotation_.fileCount == 0 || rotation_.fileSize == 0 || size_ < rotation_.fileSize) return;
  size_ = 0;
  setAside();
  // Without a new file, the lines go on into the old one.
  if (const int previous = descriptor_; create(0)) close(previous);
}

std::string LogFile::archiveName(uint64_t number) const {
  return fmt::format("{}.{:0{}}", path_, number, std::to_string(rotation_.fileCount - 1).size());
}

uint64_t LogFile::unusedOrOldestArchive() const {
  std::pair<int64_t, uint64_t> oldest{INT64_MAX, 0};
  for (uint64_t number = 0; number < rotation_.fileCount; number++) {
    struct stat status{};
    if (lstat(archiveName(number).c_str(), &status) != 0) return number;
    oldest = std::min(oldest, {status.st_mtim.tv_sec * kNanosPerSecond + status.st_mtim.tv_nsec, number});
  }
  return oldest.second;
}

void LogFile::setAside() {
  std::rename(path_.c_str(), archiveName(nextArchive_).c_str());
  nextArchive_ = (nextArchive_ + 1) % rotation_.fileCount;
}

bool LogFile::create(int extraFlags) {
  const int descriptor = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | extraFlags, 0666);
  if (descriptor >= 0) descriptor_ = descriptor;
  return descriptor >= 0;
}

}  // namespace siphon
