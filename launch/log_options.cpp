#include "launch/log_options.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "vm/base/log.h"
#include "vm/base/text.h"

namespace siphon::launch {
namespace {

constexpr std::string_view kLevels[] = {"trace", "debug", "info", "warning", "error", "off"};

/// `stdout`, `stderr` or `[file=]path`, in which %p is the process id. Negative on failure.
int openOutput(std::string_view output) {
  if (output.empty() || output == "stdout") return STDOUT_FILENO;
  if (output == "stderr") return STDERR_FILENO;
  takePrefix(output, "file=");
  std::string path(output);
  std::erase(path, '"');
  if (const size_t at = path.find("%p"); at != std::string::npos) path.replace(at, 2, std::to_string(getpid()));
  // As in HotSpot, the log of an earlier run is set aside and not overwritten.
  struct stat status{};
  if (lstat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode)) rename(path.c_str(), (path + ".0").c_str());
  return open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
}

/// `gc`, `gc+heap`, `gc*` or `all`.
bool selects(std::string_view selection, LogTag tag) {
  if (selection.empty() || selection == "all") return true;
  const bool allowsMore = selection.ends_with('*');
  std::string wanted(selection.substr(0, selection.size() - (allowsMore ? 1 : 0)));
  std::replace(wanted.begin(), wanted.end(), '+', ',');
  const std::string_view name = logTagName(tag);
  return name == wanted || (allowsMore && name.starts_with(wanted + ','));
}

Refusal applySelection(std::string_view text, int output) {
  const std::string_view selection = takeUntil(text, '=');
  const auto* level = std::find(std::begin(kLevels), std::end(kLevels), text.empty() ? "info" : text);
  if (level == std::end(kLevels)) return fmt::format("Invalid level '{}' in log selection.", text);
  bool matched = false;
  for (size_t index = 0; index < std::size(enabledLogTags); index++) {
    const auto tag = static_cast<LogTag>(index);
    if (!selects(selection, tag)) continue;
    matched = true;
    const bool enabled = level <= std::find(std::begin(kLevels), std::end(kLevels), logTagLevel(tag));
    // Silencing one output leaves what goes to another.
    if (!enabled && logOutput(tag) != output) continue;
    enabledLogTags[index] = enabled;
    setLogOutput(tag, output);
  }
  if (!matched && *level != "off") warn(fmt::format("Nothing is logged under '{}'", selection));
  return {};
}

Refusal applySelections(std::string_view text) {
  std::string_view selections = takeUntil(text, ':');
  const std::string_view outputName = takeUntil(text, ':');
  const int output = openOutput(outputName);
  if (output < 0) return fmt::format("Error opening log file '{}': {}", outputName, std::strerror(errno));
  do {
    if (Refusal refusal = applySelection(takeUntil(selections, ','), output); !refusal.empty()) return refusal;
  } while (!selections.empty());
  return {};
}

}  // namespace

Refusal applyLogOption(std::string_view text) {
  if (text == "async") return {};
  if (text == "disable") {
    std::fill(std::begin(enabledLogTags), std::end(enabledLogTags), false);
    return {};
  }
  const Refusal refusal = applySelections(text);
  return refusal.empty() ? refusal : fmt::format("{}\nInvalid -Xlog option '-Xlog:{}'", refusal, text);
}

}  // namespace siphon::launch
