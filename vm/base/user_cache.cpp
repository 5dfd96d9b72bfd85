#include "vm/base/user_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "vm/base/clock.h"
#include "vm/base/flags.h"

namespace siphon {
namespace {

/// Bounds the time that eviction takes.
constexpr size_t kMaxFiles = 400;
/// A file's time is that of its last use, to within this much: most uses write nothing.
constexpr time_t kSecondsBetweenTouches = 3600;

/// The XDG specification has a relative path ignored.
std::string absolutePathIn(const char* variable) {
  const char* value = secure_getenv(variable);
  return value != nullptr && value[0] == '/' ? value : "";
}

/// Makes the missing folders of `path` below `base`. Never inside one of another user's but root's: under sudo, that
/// would leave a folder in the user's home that the user cannot write.
void makeFolders(const std::string& path, const std::string& base) {
  if (path.size() <= base.size() || access(path.c_str(), F_OK) == 0) return;
  const std::string parent = path.substr(0, std::max<size_t>(path.rfind('/'), 1));
  makeFolders(parent, base);
  struct stat status{};
  if (stat(parent.c_str(), &status) == 0 && (status.st_uid == geteuid() || status.st_uid == 0)) {
    mkdir(path.c_str(), S_IRWXU);
  }
}

/// The folder may be a link to one that holds other files too.
int isOwnName(const dirent* entry) {
  constexpr size_t kHashDigits = 16;
  return std::strspn(entry->d_name, "0123456789abcdef") == kHashDigits && entry->d_name[kHashDigits] == '-' ? 1 : 0;
}

/// Empty if it can be used.
std::string faultOf(const File& file, mode_t kind, struct stat& status) {
  if (!file || fstat(file.descriptor(), &status) != 0) return std::strerror(errno);
  if ((status.st_mode & S_IFMT) != kind) return "it is not a regular file";
  if (status.st_uid != geteuid()) return "another user owns it";
  return (status.st_mode & (S_IWGRP | S_IWOTH)) != 0 ? "other users can write it" : "";
}

}  // namespace

std::optional<UserCache> UserCache::open(IfMissing ifMissing, std::string& fault) {
  const std::string chosen = absolutePathIn("XDG_CACHE_HOME");
  const std::string base = chosen.empty() ? absolutePathIn("HOME") : "/";
  if (base.empty()) {
    fault = "neither XDG_CACHE_HOME nor HOME is set";
    return std::nullopt;
  }
  std::string path = (chosen.empty() ? base + "/.cache" : chosen) + "/siphon";
  if (ifMissing == IfMissing::kCreate) makeFolders(path, base);
  File folder(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  struct stat status{};
  fault = faultOf(folder, S_IFDIR, status);
  if (fault.empty() && (lstat(path.c_str(), &status) != 0 || status.st_uid != geteuid()))
    fault = "another user links to it";
  if (fault.empty()) return UserCache(std::move(path), std::move(folder));
  fault = fmt::format("{}: {}", path, fault);
  return std::nullopt;
}

File UserCache::read(const std::string& name, std::string& fault) const {
  File file(openat(folder_.descriptor(), name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  struct stat status{};
  fault = faultOf(file, S_IFREG, status);
  if (!fault.empty()) return File();
  if (time(nullptr) - status.st_mtime > kSecondsBetweenTouches) futimens(file.descriptor(), nullptr);
  return file;
}

bool UserCache::replace(const std::string& name, FunctionRef<bool(const File&)> write, std::string& fault) const {
  // Containers that share the folder have equal process ids.
  const std::string draft = fmt::format("{}.{}-{}", name, getpid(), monotonicNanos());
  const int folder = folder_.descriptor();
  const File file(openat(folder, draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
  const bool isWritten = file && write(file);
  // ext4 starts writing to disk when a rename replaces a file, which takes milliseconds. An exchange does not.
  const bool isReplaced = isWritten && (renameat2(folder, draft.c_str(), folder, name.c_str(), RENAME_EXCHANGE) == 0 ||
                                        renameat(folder, draft.c_str(), folder, name.c_str()) == 0);
  if (!isReplaced) fault = std::strerror(errno);
  unlinkat(folder, draft.c_str(), 0);
  evict();
  return isReplaced;
}

void UserCache::evict() const {
  struct Entry {
    int64_t usedNanos;
    size_t size;
    std::string name;
  };
  std::vector<Entry> entries;
  dirent** names = nullptr;
  for (int i = scandirat(folder_.descriptor(), ".", &names, isOwnName, nullptr); i-- > 0; std::free(names[i])) {
    struct stat status{};
    if (fstatat(folder_.descriptor(), names[i]->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(status.st_mode)) {
      entries.push_back({status.st_mtim.tv_sec * kNanosPerSecond + status.st_mtim.tv_nsec,
                         static_cast<size_t>(status.st_size), names[i]->d_name});
    }
  }
  std::free(static_cast<void*>(names));

  std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) { return a.usedNanos > b.usedNanos; });
  size_t keptBytes = 0;
  size_t keptFiles = 0;
  for (const Entry& entry : entries) {
    if (keptBytes + entry.size <= flags.UserCacheSize && keptFiles < kMaxFiles) {
      keptBytes += entry.size;
      keptFiles++;
    } else {
      unlinkat(folder_.descriptor(), entry.name.c_str(), 0);
    }
  }
}

}  // namespace siphon
