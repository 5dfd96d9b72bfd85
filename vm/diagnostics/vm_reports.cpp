#include "vm/diagnostics/vm_reports.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "formats/archive/mapped_file.h"
#include "vm/runtime/vm_options.h"

namespace siphon {
namespace {

std::vector<FlagInfo> sortedFlags() {
  std::vector<FlagInfo> sorted(allFlags().begin(), allFlags().end());
  std::sort(sorted.begin(), sorted.end(), [](const FlagInfo& a, const FlagInfo& b) { return a.name < b.name; });
  return sorted;
}

bool hasDefaultValue(const FlagInfo& flag) {
  constexpr Flags kDefaults;
#define SIPHON_COMPARE_FLAG(type, name, ...) \
  if (flag.value == &flags.name) return flags.name == kDefaults.name;
  SIPHON_FLAGS(SIPHON_COMPARE_FLAG)
#undef SIPHON_COMPARE_FLAG
  return true;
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
  if (flag.type != FlagType::kBool) return fmt::format("-XX:{}={}", flag.name, flag.valueText());
  return fmt::format("-XX:{}{}", *static_cast<const bool*>(flag.value) ? '+' : '-', flag.name);
}

std::string describeChangedFlags() {
  std::string text;
  for (const FlagInfo& flag : sortedFlags()) {
    if (flag.setByUser || !hasDefaultValue(flag)) text += flagOption(flag) + ' ';
  }
  return text + '\n';
}

std::string describeAllFlags() {
  constexpr std::string_view kTypeNames[] = {"bool", "intx", "size_t", "double", "ccstr"};
  std::string text = "[Global flags]\n";
  for (const FlagInfo& flag : sortedFlags()) {
    const std::string_view origin = flag.setByUser ? "command line" : hasDefaultValue(flag) ? "default" : "ergonomic";
    text += fmt::format("{:>9} {:<40} = {:<30} {:>20} {{{}}}\n", kTypeNames[static_cast<size_t>(flag.type)], flag.name,
                        flag.valueText(), "{product}", origin);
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

}  // namespace siphon
