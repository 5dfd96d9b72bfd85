#include "tools/common/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

namespace siphon::tools {
namespace {

constexpr mode_t kNewFileMode = 0666;

}  // namespace

File File::open(const std::string& path, int flags) { return File(::open(path.c_str(), flags, kNewFileMode)); }

File File::openAt(const std::string& path, int flags) const {
  return File(openat(descriptor(), path.c_str(), flags, kNewFileMode));
}

File File::openInside(const std::string& path, int flags) const {
  open_how how{.flags = static_cast<unsigned>(flags), .mode = 0, .resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS};
  return File(static_cast<int>(syscall(SYS_openat2, descriptor(), path.c_str(), &how, sizeof how)));
}

struct stat File::status() const {
  struct stat status{};
  fstat(descriptor(), &status);
  return status;
}

std::string File::pinnedPath() const { return "/proc/self/fd/" + std::to_string(descriptor()); }

std::optional<std::string> File::readAll(size_t limit) const {
  std::string text;
  char buffer[4096];
  ssize_t count = 0;
  while (text.size() <= limit && (count = read(descriptor(), buffer, sizeof buffer)) > 0) text.append(buffer, count);
  if (count > 0) errno = EFBIG;
  return count == 0 ? std::optional(std::move(text)) : std::nullopt;
}

std::vector<char> File::readAt(off_t offset, size_t size) const {
  std::vector<char> bytes(size);
  bytes.resize(std::max<ssize_t>(pread(descriptor(), bytes.data(), size, offset), 0));
  return bytes;
}

std::vector<std::string> File::list() const {
  std::vector<std::string> names;
  if (DIR* folder = opendir(pinnedPath().c_str())) {
    while (const dirent* entry = readdir(folder)) names.emplace_back(entry->d_name);
    closedir(folder);
  }
  return names;
}

std::string absolutePath(const std::string& path) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
}

}  // namespace siphon::tools
