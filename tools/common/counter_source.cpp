#include "tools/common/counter_source.h"

#include <fcntl.h>

#include <algorithm>
#include <cstring>

#include "tools/common/deadline.h"
#include "tools/common/error.h"
#include "tools/common/text.h"

namespace siphon::tools {
namespace {

/// Finds the file without opening it, since opening a device or a pipe that someone has put there has effects.
File findOwnedFile(const Process& process, const File& temporary, std::string_view folder) {
  File found = temporary.openInside(fmt::format("{}/{}", folder, process.status().innerPid), O_PATH | O_NOFOLLOW);
  return found && found.status().st_uid == process.status().uid ? std::move(found) : File();
}

}  // namespace

std::optional<CounterSource> CounterSource::ofFile(const File& found) {
  struct stat status = found.status();
  File file = S_ISREG(status.st_mode) ? File::open(found.pinnedPath(), O_RDONLY | O_NONBLOCK) : File();
  if (!file) return std::nullopt;
  return CounterSource(std::move(file), 0, std::min<size_t>(status.st_size, perfdata::kMaxFileSize));
}

CounterSource CounterSource::ofPath(const std::string& path) {
  File found = File::open(path, O_PATH);
  if (found && !S_ISREG(found.status().st_mode)) fail("{} is not a regular file; name a copy of a counter file", path);
  std::optional<CounterSource> source = found ? ofFile(found) : std::nullopt;
  if (!source) fail("cannot open {}: {}; name a readable copy of a counter file", path, std::strerror(errno));
  return std::move(*source);
}

std::optional<CounterSource> CounterSource::ofMappedFile(const Process& process, const Process::Mapping& mapping) {
  std::string_view folder = lastPart(std::string_view(mapping.path).substr(0, mapping.path.rfind('/')), '/');
  File found = findOwnedFile(process, process.openTemporaryFolder(), folder);
  return found && found.status().st_ino == mapping.inode ? ofFile(found) : std::nullopt;
}

std::optional<CounterSource> CounterSource::ofUnverifiedFile(const Process& process) {
  File temporary = process.openTemporaryFolder();
  // Listing a large /tmp takes longer than all the rest of jps, so that is only for an owner whose name is unknown.
  std::string owner = process.ownerName();
  std::vector<std::string> folders{std::string(perfdata::kFolderPrefix) + owner};
  if (owner.starts_with('#')) folders = temporary.list();
  std::erase_if(folders, [](const std::string& name) { return !name.starts_with(perfdata::kFolderPrefix); });
  for (const std::string& folder : folders) {
    std::optional<CounterSource> source = ofFile(findOwnedFile(process, temporary, folder));
    if (source && source->wasWrittenBy(process)) return source;
  }
  return std::nullopt;
}

std::optional<CounterSource> CounterSource::ofMemory(const Process& process, const Process::Mapping& mapping) {
  File memory = process.openEntry("mem", O_RDONLY);
  if (!memory) return std::nullopt;
  return CounterSource(std::move(memory), mapping.start, std::min(mapping.size, perfdata::kMaxFileSize));
}

std::optional<CounterSource> CounterSource::ofPrivateMemory(const Process& process,
                                                            std::span<const Process::Mapping> mappings) {
  // The block is mapped early, so near the top, and may have merged with its neighbours. Large regions are heap.
  constexpr size_t kPageSize = 4096;
  constexpr size_t kLargestRegion = size_t{64} << 20;
  constexpr double kSearchSeconds = 2;
  CounterSource source(process.openEntry("mem", O_RDONLY), 0, 0);
  Deadline deadline(kSearchSeconds);
  for (auto region = mappings.rbegin(); source.file_ && region != mappings.rend(); ++region) {
    if (region->permissions != "rw-p" || !region->path.empty() || region->size > kLargestRegion) continue;
    for (size_t offset = 0; offset < region->size && deadline.secondsLeft() > 0; offset += kPageSize) {
      source.address_ = region->start + offset;
      std::vector<char> start = source.file_.readAt(static_cast<off_t>(source.address_), perfdata::kMagic.size());
      if (start.empty() || std::memcmp(start.data(), perfdata::kMagic.data(), start.size()) != 0) continue;
      source.size_ = std::min(region->size - offset, perfdata::kMaxFileSize);
      if (source.wasWrittenBy(process)) return source;
    }
  }
  return std::nullopt;
}

std::optional<Sample> CounterSource::parse(std::string& error) const {
  return Sample::parse(file_.readAt(static_cast<off_t>(address_), size_), error);
}

Sample CounterSource::read() const {
  std::string error;
  std::optional<Sample> sample = parse(error);
  if (!sample) fail("cannot read the counter file, as {}; use an intact one", error);
  return std::move(*sample);
}

std::optional<Sample> CounterSource::readIfReady() const {
  std::string error;
  std::optional<Sample> sample = parse(error);
  return sample && sample->header().ready != 0 ? std::move(sample) : std::nullopt;
}

bool CounterSource::wasWrittenBy(const Process& process) const {
  constexpr double kClockSlackSeconds = 0.1;
  std::optional<Sample> sample = readIfReady();
  double vmStart = static_cast<double>(sample ? sample->number(Counter::kStartMillis).value_or(0) : 0) / 1000;
  double vmAge = secondsOn(CLOCK_REALTIME) - vmStart;
  return vmAge >= -kClockSlackSeconds && vmAge <= process.ageSeconds() + kClockSlackSeconds;
}

}  // namespace siphon::tools
