#include "launch/idle_options.h"

#include <unistd.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "launch/option_values.h"
#include "vm/base/log.h"

namespace siphon::launch {
namespace {

constinit std::vector<std::string> idleOptions;

}  // namespace

void noteIdleOption(std::string option) {
  constexpr size_t kMostNamed = 1000;
  if (idleOptions.size() == kMostNamed) return;
  // The line stays one line, and plain text.
  std::ranges::replace_if(option, [](unsigned char c) { return c < ' '; }, '?');
  if (std::ranges::find(idleOptions, option) == idleOptions.end()) idleOptions.push_back(std::move(option));
}

void reportIdleOptions() {
  if (idleOptions.empty()) return;
  std::string line = "Options without effect:";
  for (const std::string& option : std::exchange(idleOptions, {})) line += ' ' + option;
  log(LogTag::kGc, "{}", line);
  if (isatty(STDERR_FILENO) != 0) warn(line);
}

}  // namespace siphon::launch
