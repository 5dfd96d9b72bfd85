#include "vm/base/log_output.h"

#include <unistd.h>

#include <algorithm>
#include <climits>
#include <deque>
#include <mutex>

#include "vm/base/statistics.h"

namespace siphon {
namespace {

/// ISO 8601, with milliseconds.
std::string timeText(tm* (*split)(const time_t*, tm*)) {
  const int64_t millis = wallClockMillis();
  const time_t seconds = millis / 1000;
  tm parts{};
  char text[64];
  const std::string format = fmt::format("%FT%T.{:03}%z", millis % 1000);
  return {text, std::strftime(text, sizeof text, format.c_str(), split(&seconds, &parts))};
}

int64_t uptimeMillis() { return statistics.uptimeNanos() / kNanosPerMilli; }

std::string uptimeText(const LogTagInfo& /*tag*/) {
  const int64_t millis = uptimeMillis();
  return fmt::format("{}.{:03}s", millis / 1000, millis % 1000);
}

std::string hostName(const LogTagInfo& /*tag*/) {
  char name[HOST_NAME_MAX + 1] = {};
  gethostname(name, sizeof name - 1);
  return name;
}

using Tag = const LogTagInfo&;

constexpr LogDecorator kDecorators[] = {
    {"time", "t", false, [](Tag) { return timeText(localtime_r); }},
    {"utctime", "utc", false, [](Tag) { return timeText(gmtime_r); }},
    {"uptime", "u", true, uptimeText},
    {"timemillis", "tm", false, [](Tag) { return std::to_string(wallClockMillis()) + "ms"; }},
    {"uptimemillis", "um", false, [](Tag) { return std::to_string(uptimeMillis()) + "ms"; }},
    {"timenanos", "tn", false, [](Tag) { return std::to_string(monotonicNanos()) + "ns"; }},
    {"uptimenanos", "un", false, [](Tag) { return std::to_string(statistics.uptimeNanos()) + "ns"; }},
    {"hostname", "hn", false, hostName},
    {"pid", "p", false, [](Tag) { return std::to_string(getpid()); }},
    {"tid", "ti", false, [](Tag) { return std::to_string(gettid()); }},
    {"level", "l", true, [](Tag tag) { return std::string(kLogLevelNames[static_cast<size_t>(tag.level)]); }},
    {"tags", "tg", true, [](Tag tag) { return std::string(tag.name); }},
};

/// Guards the outputs. No holder polls for a safepoint, so threads in any state may take it.
constinit std::mutex mutex;

std::deque<LogOutput>& outputs() {
  static auto& all = *[] {
    auto* standard = new std::deque<LogOutput>();
    standard->emplace_back("stdout", LogFile(STDOUT_FILENO));
    standard->emplace_back("stderr", LogFile(STDERR_FILENO));
    return standard;
  }();
  return all;
}

}  // namespace

std::span<const LogDecorator> logDecorators() { return kDecorators; }

uint32_t LogOutput::defaultDecorators() {
  uint32_t bits = 0;
  for (size_t i = 0; i < std::size(kDecorators); i++) bits |= kDecorators[i].isDefault ? 1U << i : 0;
  return bits;
}

LogOutput* LogOutput::find(std::string_view name) {
  const std::lock_guard lock(mutex);
  const auto found = std::ranges::find(outputs(), name, &LogOutput::name_);
  return found != outputs().end() ? &*found : nullptr;
}

LogOutput& LogOutput::add(std::string name, LogFile file) {
  const std::lock_guard lock(mutex);
  return outputs().emplace_back(std::move(name), std::move(file));
}

void LogOutput::deselectAll() {
  const std::lock_guard lock(mutex);
  for (LogOutput& output : outputs()) output.tags_ = 0;
  loggedTags = 0;
}

void LogOutput::select(LogTag tag, bool on) {
  const std::lock_guard lock(mutex);
  tags_ = on ? tags_ | bitOf(tag) : tags_ & ~bitOf(tag);
  uint32_t all = 0;
  for (const LogOutput& output : outputs()) all |= output.tags_;
  loggedTags = all;
}

void LogOutput::writeToAll(LogTag tag, std::string_view text) {
  const std::lock_guard lock(mutex);
  for (LogOutput& output : outputs()) {
    if (output.selects(tag)) output.write(kLogTags[static_cast<size_t>(tag)], text);
  }
}

void LogOutput::write(const LogTagInfo& tag, std::string_view text) {
  std::string decorations;
  for (size_t i = 0; i < std::size(kDecorators); i++) {
    if ((decorators_ >> i & 1) == 0) continue;
    const std::string decoration = kDecorators[i].text(tag);
    widths_[i] = std::max(widths_[i], decoration.size());
    decorations += fmt::format("[{:{}}]", decoration, widths_[i]);
  }
  file_.write(fmt::format("{}{}{}\n", decorations, decorations.empty() ? "" : " ", text));
}

}  // namespace siphon
