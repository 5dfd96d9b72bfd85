#include "agent/counter_file.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <memory>

#include "formats/perfdata/layout.h"

namespace siphon::agent {
namespace {

using perfdata::kFileSize;
using Folder = std::unique_ptr<DIR, int (*)(DIR*)>;

/// Null unless it is a real folder that only this user can write to: anyone can have made that name in /tmp.
Folder openOwnFolder(const std::string& path) {
  mkdir(path.c_str(), 0755);
  const int descriptor = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  Folder folder(descriptor < 0 ? nullptr : fdopendir(descriptor), closedir);
  struct stat status{};
  if (fstat(descriptor, &status) != 0 || status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0)
    folder.reset();
  return folder;
}

/// Removes the files of dead VMs. One in another pid namespace shows that it lives by its lock; JDK 8 takes no lock.
void removeStaleFiles(DIR* folder, std::string_view ownName) {
  while (const dirent* entry = readdir(folder)) {
    const std::string_view name = entry->d_name;
    if (name.find_first_not_of("0123456789") != name.npos) continue;
    if (name != ownName && access(fmt::format("/proc/{}", name).c_str(), F_OK) == 0) continue;
    const int file = openat(dirfd(folder), entry->d_name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) continue;
    if (flock(file, LOCK_EX | LOCK_NB) == 0) unlinkat(dirfd(folder), entry->d_name, 0);
    close(file);
  }
}

}  // namespace

CounterFile::CounterFile()
    : memory_(mmap(nullptr, kFileSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
  if (memory_ == MAP_FAILED) memory_ = nullptr;
}

CounterFile::~CounterFile() {
  removeFile();
  if (memory_ != nullptr) munmap(memory_, kFileSize);
}

bool CounterFile::isShared() const {
  struct stat status{};
  return inode_ != 0 && lstat(path_.c_str(), &status) == 0 && status.st_ino == inode_;
}

void CounterFile::share(const std::string& folderPath) {
  if (isShared()) return;
  const Folder folder = openOwnFolder(folderPath);
  if (!folder) return;
  const std::string name = std::to_string(getpid());
  removeStaleFiles(folder.get(), name);
  const int file = openat(dirfd(folder.get()), name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) return;
  // Written rather than stored through the mapping, so that a full disk is an error here and not a SIGBUS later.
  // The mapping keeps the lock after the descriptor is closed.
  struct stat status{};
  if (flock(file, LOCK_EX) == 0 && fstat(file, &status) == 0 && write(file, memory_, kFileSize) == kFileSize &&
      mmap(memory_, kFileSize, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0) != MAP_FAILED) {
    path_ = fmt::format("{}/{}", folderPath, name);
    inode_ = status.st_ino;
  } else {
    unlinkat(dirfd(folder.get()), name.c_str(), 0);
  }
  close(file);
}

void CounterFile::removeFile() {
  if (isShared()) unlink(path_.c_str());
  inode_ = 0;
}

std::string counterFolder() {
  passwd entry{};
  passwd* user = nullptr;
  char strings[16384];
  getpwuid_r(geteuid(), &entry, strings, sizeof strings, &user);
  return fmt::format("/tmp/{}{}", perfdata::kFolderPrefix, user != nullptr ? user->pw_name : std::to_string(geteuid()));
}

}  // namespace siphon::agent
