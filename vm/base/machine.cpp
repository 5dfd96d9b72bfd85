#include "vm/base/machine.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "vm/base/bits.h"
#include "vm/base/flags.h"
#include "vm/base/text.h"

namespace siphon {
namespace {

/// Empty if it cannot be read.
std::string readSmallFile(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return {};
  std::array<char, kPageSize> buffer;
  const ssize_t size = read(descriptor, buffer.data(), buffer.size());
  close(descriptor);
  return {buffer.data(), static_cast<size_t>(std::max<ssize_t>(size, 0))};
}

/// Nothing for "max" and "-1", which both mean that there is no limit.
std::optional<uint64_t> parseLimit(std::string_view text) {
  uint64_t value = 0;
  std::from_chars(text.begin(), text.end(), value);
  return value != 0 ? std::optional(value) : std::nullopt;
}

std::optional<uint64_t> readMemoryLimit(const std::string& folder, bool unified) {
  return parseLimit(readSmallFile(folder + (unified ? "/memory.max" : "/memory.limit_in_bytes")));
}

std::optional<uint64_t> readProcessorLimit(const std::string& folder, bool unified) {
  const std::string text = readSmallFile(folder + (unified ? "/cpu.max" : "/cpu.cfs_quota_us"));
  std::string_view rest = text;
  const std::optional<uint64_t> quota = parseLimit(takeUntil(rest, ' '));
  if (!quota) return std::nullopt;
  const std::optional<uint64_t> period =
      unified ? parseLimit(rest) : parseLimit(readSmallFile(folder + "/cpu.cfs_period_us"));
  return period ? std::optional((*quota + *period - 1) / *period) : std::nullopt;
}

const ControlGroups& ownGroups() {
  static const ControlGroups* groups =
      new ControlGroups(flags.UseContainerSupport ? readSmallFile("/proc/self/cgroup") : "", "/sys/fs/cgroup");
  return *groups;
}

}  // namespace

std::optional<uint64_t> ControlGroups::memoryLimit() const { return lowestLimit("memory", readMemoryLimit); }

std::optional<uint64_t> ControlGroups::processorLimit() const { return lowestLimit("cpu", readProcessorLimit); }

std::optional<uint64_t> ControlGroups::lowestLimit(std::string_view controller, LimitReader read) const {
  // Each line is `id:controllers:path`. That of the unified hierarchy lists no controller, and has all the rest.
  std::string_view path;
  bool unified = true;
  for (std::string_view lines = membership_; unified && !lines.empty();) {
    std::string_view line = takeUntil(lines, '\n');
    takeUntil(line, ':');
    const std::string_view controllers = takeUntil(line, ':');
    unified = !listsWord(controllers, controller, ',');
    if (!unified || controllers.empty()) path = line;
  }
  if (path.empty()) return std::nullopt;
  if (path == "/") path = {};

  // In a container the mount is the group itself, and the folders that its path names are not there.
  const std::string mount = unified ? root_ : root_ + '/' + std::string(controller);
  std::optional<uint64_t> lowest;
  while (true) {
    const std::optional<uint64_t> limit = read(mount + std::string(path), unified);
    if (limit && (!lowest || *limit < *lowest)) lowest = limit;
    if (!path.starts_with('/')) return lowest;
    path = path.substr(0, path.rfind('/'));
  }
}

int activeProcessorCount() {
  if (flags.ActiveProcessorCount > 0) return static_cast<int>(flags.ActiveProcessorCount);
  static const uint64_t quota = ownGroups().processorLimit().value_or(UINT64_MAX);
  cpu_set_t allowed;
  const int64_t count =
      sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
  return static_cast<int>(std::min<uint64_t>(count, quota));
}

uint64_t addressSpaceLimit() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  return limit.rlim_cur;
}

uint64_t physicalMemory() {
  static const uint64_t bytes =
      std::min<uint64_t>(sysconf(_SC_PHYS_PAGES) * kPageSize, ownGroups().memoryLimit().value_or(UINT64_MAX));
  return bytes;
}

}  // namespace siphon
