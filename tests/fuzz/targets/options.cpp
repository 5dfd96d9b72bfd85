// The VM's options, one to a line. What follows a form feed is the content of every options file.
#include "launch/options.h"

#include <algorithm>
#include <cerrno>

#include "launch/idle_options.h"
#include "tests/fuzz/target.h"
#include "vm/base/flags.h"
#include "vm/base/log_file.h"
#include "vm/base/text.h"
#include "vm/diagnostics/vm_reports.h"

namespace siphon {

// These replace log_file.cpp, so that no input can write to a real file. Outputs are never freed, so one path works.
std::optional<LogFile> LogFile::open(std::string path, LogRotation /*rotation*/) {  // NOLINT(performance-*)
  errno = ENOENT;
  return path == "gc.log" ? std::optional(LogFile(-1)) : std::nullopt;
}
void LogFile::write(std::string_view /*line*/) {}

std::string describeAllFlags() { return {}; }

}  // namespace siphon

/// The values of text flags last as long as the VM.
extern "C" __attribute__((visibility("default"))) int __lsan_is_turned_off() { return 1; }

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace siphon;
  std::string_view rest = fuzz::asText(data, size);
  for (const std::string_view endsTheProcess : {"PrintFlagsInitial", "help"}) {
    std::string unquoted(rest);
    std::erase_if(unquoted, [](char c) { return c == '"' || c == '\''; });
    if (unquoted.find(endsTheProcess) != std::string::npos) return -1;
  }
  std::string_view lines = takeUntil(rest, '\f');
  fuzz::fileContent = rest;
  std::vector<std::string> texts;
  while (!lines.empty()) texts.emplace_back(takeUntil(lines, '\n'));
  std::vector<JavaVMOption> options;
  for (std::string& text : texts) options.push_back({text.data(), nullptr});

  flags = {};
  for (FlagInfo& flag : allFlags()) flag.setByUser = false;
  // The search for the nearest spelling of an unknown flag would take nearly all the time.
  const jboolean ignoresUnknown = size % 32 != 0 ? JNI_TRUE : JNI_FALSE;
  const launch::Refusal refusal =
      launch::readOptions({JNI_VERSION_10, static_cast<jint>(options.size()), options.data(), ignoresUnknown});
  launch::reportIdleOptions();
  for (const FlagInfo& flag : allFlags()) {
    if (!flag.setByUser || !refusal.empty()) continue;
    flag.valueText();
    if (flag.type != FlagType::kInt && flag.type != FlagType::kSize) continue;
    const int64_t value = *static_cast<int64_t*>(flag.value);
    fuzz::require(value >= flag.minimum && value <= flag.maximum, "a flag is in its range");
  }
  return 0;
}
