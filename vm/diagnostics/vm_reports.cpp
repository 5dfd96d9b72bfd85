#include "vm/diagnostics/vm_reports.h"

#include <fmt/core.h>

#include <cstdio>
#include <ctime>
#include <memory>

#include "formats/archive/mapped_file.h"
#include "vm/base/statistics.h"
#include "vm/diagnostics/live_flags.h"
#include "vm/runtime/vm_options.h"

namespace siphon {
namespace {

std::string_view originName(FlagOrigin origin) {
  switch (origin) {
    case FlagOrigin::kCommandLine:
      return "command line";
    case FlagOrigin::kManagement:
      return "management";
    case FlagOrigin::kErgonomic:
      return "ergonomic";
    case FlagOrigin::kAttach:
      return "attach";
    case FlagOrigin::kDefault:
      break;
  }
  return "default";
}

/// The class library sets java.version itself, but its home says it too.
std::string libraryVersion() {
  constexpr std::string_view kKey = "JAVA_VERSION=\"";
  std::string error;
  const auto release = archive::MappedFile::open(vmOptions().javaHome + "/release", error);
  const archive::Bytes bytes = release ? release->bytes() : archive::Bytes();
  std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  if (text.find(kKey) == text.npos) return std::string(vmOptions().property("java.vm.specification.version"));
  text.remove_prefix(text.find(kKey) + kKey.size());
  return std::string(text.substr(0, text.find('"')));
}

}  // namespace

std::string flagOption(const FlagInfo& flag) {
  if (flag.type != FlagType::kBool) return fmt::format("-XX:{}={}", flag.name, currentValueText(flag));
  return fmt::format("-XX:{}{}", *static_cast<const bool*>(flag.value) ? '+' : '-', flag.name);
}

std::string describeChangedFlags() {
  std::string text;
  for (const FlagInfo* flag : visibleFlags()) {
    if (originOf(*flag) != FlagOrigin::kDefault) text += flagOption(*flag) + ' ';
  }
  return text + '\n';
}

std::string describeAllFlags() {
  constexpr std::string_view kTypeNames[] = {"bool", "intx", "size_t", "double", "ccstr"};
  std::string text = "[Global flags]\n";
  for (const FlagInfo* flag : visibleFlags()) {
    text += fmt::format("{:>9} {:<40} = {:<30} {:>20} {{{}}}\n", kTypeNames[static_cast<size_t>(flag->type)],
                        flag->name, currentValueText(*flag), isManageable(*flag) ? "{manageable}" : "{product}",
                        originName(originOf(*flag)));
  }
  return text;
}

std::string describeVersion() {
  return fmt::format("{} version {}\nJDK {}\n", vmOptions().property("java.vm.name"),
                     vmOptions().property("java.vm.version"), libraryVersion());
}

std::string describeCommandLine() {
  const VmOptions& options = vmOptions();
  auto orElse = [](std::string_view text, std::string_view absent) { return text.empty() ? absent : text; };
  std::string arguments;
  for (const std::string& argument : options.inputArguments) arguments += argument + ' ';
  return fmt::format("VM Arguments:\n{}java_command: {}\njava_class_path (initial): {}\nLauncher Type: {}\n",
                     arguments.empty() ? "" : fmt::format("jvm_args: {}\n", arguments),
                     orElse(options.javaCommand, "<unknown>"), orElse(options.property("java.class.path"), "<not set>"),
                     orElse(options.property("sun.java.launcher"), "generic"));
}

std::string describeUptime(bool withDate) {
  std::string seconds = fmt::format("{:.3f} s\n", static_cast<double>(statistics.uptimeNanos()) / kNanosPerSecond);
  if (!withDate) return seconds;
  const int64_t now = wallClockMillis();
  return fmt::format("{}: {}", formatLocalTime(now, fmt::format("%FT%T.{:03}%z", now % 1000).c_str()), seconds);
}

std::string formatLocalTime(int64_t epochMillis, const char* format) {
  const time_t seconds = epochMillis / 1000;
  tm local{};
  char text[64];
  return {text, std::strftime(text, sizeof text, format, localtime_r(&seconds, &local))};
}

std::string describeMappings() {
  const std::unique_ptr<FILE, int (*)(FILE*)> maps(std::fopen("/proc/self/maps", "re"), std::fclose);
  if (!maps) return "Cannot read /proc/self/maps\n";
  std::string text = "Dynamic libraries:\n";
  for (char line[1024]; std::fgets(line, sizeof line, maps.get()) != nullptr;) text += line;
  return text;
}

}  // namespace siphon
