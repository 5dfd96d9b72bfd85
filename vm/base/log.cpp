#include "vm/base/log.h"

#include <unistd.h>

#include <array>
#include <string>

#include "vm/base/statistics.h"

namespace siphon {
namespace {

struct Channel {
  std::string_view name;
  std::string_view level;
  int descriptor = STDOUT_FILENO;
};

constinit std::array<Channel, static_cast<size_t>(LogTag::kCount)> channels = {{
    {"gc", "info"},
    {"gc,heap", "info"},
    {"gc,age", "debug"},
    {"class,load", "info"},
    {"class,unload", "info"},
    {"safepoint", "info"},
}};

Channel& channelOf(LogTag tag) { return channels[static_cast<size_t>(tag)]; }

}  // namespace

std::string_view logTagName(LogTag tag) { return channelOf(tag).name; }

std::string_view logTagLevel(LogTag tag) { return channelOf(tag).level; }

void setLogOutput(LogTag tag, int descriptor) { channelOf(tag).descriptor = descriptor; }

int logOutput(LogTag tag) { return channelOf(tag).descriptor; }

void writeLogLine(LogTag tag, std::string_view text) {
  const Channel& channel = channelOf(tag);
  const int64_t millis = statistics.uptimeNanos() / kNanosPerMilli;
  const std::string line =
      fmt::format("[{}.{:03}s][{}][{}] {}\n", millis / 1000, millis % 1000, channel.level, channel.name, text);
  // One write keeps the line whole among those of other threads. A log that cannot be written stops nothing.
  [[maybe_unused]] const ssize_t written = write(channel.descriptor, line.data(), line.size());
}

}  // namespace siphon
