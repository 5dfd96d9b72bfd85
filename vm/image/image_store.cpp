#include "vm/image/image_store.h"

#include <elf.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <ctime>

#include "vm/base/bits.h"
#include "vm/base/flags.h"
#include "vm/base/log.h"
#include "vm/base/machine.h"
#include "vm/base/user_cache.h"
#include "vm/runtime/loader/boot_class_path.h"
#include "vm/runtime/vm_options.h"

/// The linker's name for the start of the library.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::visibility("hidden")]] const Elf64_Ehdr __ehdr_start;

namespace siphon::image {
namespace {

/// A rebuild that fails or is killed is not tried again sooner.
constexpr time_t kSecondsBetweenRebuilds = 3600;
constexpr size_t kLeastCacheSize = 64 * kMB;
/// With less, the rebuild could take memory that the program needs.
constexpr size_t kLeastMemory = 512 * kMB;

constinit bool isHomeStale = false;

std::string nameInCache(std::string_view name) { return fmt::format("{:016x}-{}", buildIdentity(), name); }

/// Notes the time in the cache, unless a rebuild has begun lately.
bool claimRebuild(const UserCache& cache, std::string& fault) {
  const std::string name = nameInCache("rebuild");
  time_t began = 0;
  const std::span bytes(reinterpret_cast<uint8_t*>(&began), sizeof(began));
  if (cache.read(name, fault).readAt(0, bytes) && std::abs(std::time(nullptr) - began) < kSecondsBetweenRebuilds) {
    fault = "that has been tried within the last hour";
    return false;
  }
  began = std::time(nullptr);
  return cache.replace(name, [&](const File& file) { return file.write(bytes); }, fault);
}

/// The script puts its work in the background and exits, all before any Java code runs. So the program has no child,
/// and shares no pipe, folder, variable or terminal signal with the work. Returns a value of errno, or 0.
int runRefreshScript(const UserCache& cache) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (int stream = 0; stream <= STDERR_FILENO; stream++) {
    posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
  }
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  posix_spawn_file_actions_addchdir_np(&files, "/");
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  const std::string script = vmOptions().javaHome + "/bin/siphon-refresh";
  const std::string size = std::to_string(flags.UserCacheSize);
  const std::string folder = fmt::format("XDG_CACHE_HOME={}/..", cache.path());
  const char* words[] = {script.c_str(), "--cache", size.c_str(), nullptr};
  const char* variables[] = {"PATH=/usr/bin:/bin", folder.c_str(), nullptr};
  pid_t child = 0;
  const int error =
      posix_spawn(&child, words[0], &files, &attributes, const_cast<char**>(words), const_cast<char**>(variables));
  while (error == 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

/// Returns the reason not to, or else nothing.
std::string startRebuild() {
  if (getpid() == 1) return "the VM would inherit the processes that do it";
  if (flags.UserCacheSize < kLeastCacheSize) return "the user's cache is too small";
  if (physicalMemory() < kLeastMemory) return "there is too little memory";
  std::string fault;
  const std::optional<UserCache> cache = UserCache::open(UserCache::IfMissing::kCreate, fault);
  if (!cache || !claimRebuild(*cache, fault)) return fault;
  const int error = runRefreshScript(*cache);
  return error != 0 ? fmt::format("cannot run siphon-refresh: {}", std::strerror(error)) : "";
}

}  // namespace

/// Of the library's notes, which hold the linker's hash of all its code and data.
uint64_t vmBuild() {
  const auto* start = reinterpret_cast<const uint8_t*>(&__ehdr_start);
  const std::span segments(reinterpret_cast<const Elf64_Phdr*>(start + __ehdr_start.e_phoff), __ehdr_start.e_phnum);
  uint64_t build = 0;
  for (const Elf64_Phdr& segment : segments) {
    if (segment.p_type == PT_NOTE) build = checksum({start + segment.p_vaddr, segment.p_filesz}, build);
  }
  return build;
}

/// Of the size and time of lib/modules, and of the start of its index.
uint64_t jdkBuild() {
  const Bytes modules = moduleImageBytes();
  const uint64_t sizeAndTime = modules.size() * 0x9E37'79B9'7F4A'7C15 + moduleImageModifiedMillis();
  return checksum(modules.first(std::min(modules.size(), kPageSize)), sizeAndTime);
}

uint64_t buildIdentity() { return checksum(vmBuild(), jdkBuild()); }

std::string pathInHome(std::string_view name) { return fmt::format("{}/lib/server/{}", vmOptions().javaHome, name); }

bool isStoredInUserCache() { return isHomeStale || vmOptions().sharing == VmOptions::Sharing::kDumpToCache; }

void switchToUserCache() {
  isHomeStale = true;
  log(LogTag::kCds, "the image is looked for in the user's cache");
}

File readStored(std::string_view name, std::string& fault) {
  if (isStoredInUserCache()) {
    const std::optional<UserCache> cache = UserCache::open(UserCache::IfMissing::kFail, fault);
    File file = cache ? cache->read(nameInCache(name), fault) : File();
    if (!file) repairStored(name);
    return file;
  }
  File file(open(pathInHome(name).c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!file) fault = std::strerror(errno);
  return file;
}

bool replaceStored(std::string_view name, FunctionRef<bool(const File&)> write, std::string& fault) {
  if (isStoredInUserCache()) {
    const std::optional<UserCache> cache = UserCache::open(UserCache::IfMissing::kCreate, fault);
    return cache && cache->replace(nameInCache(name), write, fault);
  }
  const std::string path = pathInHome(name);
  const std::string draft = fmt::format("{}.{}", path, getpid());
  const File file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (file && write(file) && std::rename(draft.c_str(), path.c_str()) == 0) return true;
  fault = fmt::format("{}: {}", path, std::strerror(errno));
  if (file) unlink(draft.c_str());
  return false;
}

void repairStored(std::string_view name) {
  static bool hasTried = false;
  if (!isHomeStale || flags.TrainImage || access(pathInHome(name).c_str(), F_OK) != 0) return;
  if (std::exchange(hasTried, true)) return;
  const std::string refusal = startRebuild();
  log(LogTag::kCds, "the image is {}{}",
      refusal.empty() ? "being rebuilt in the background" : "not rebuilt: ", refusal);
}

}  // namespace siphon::image
