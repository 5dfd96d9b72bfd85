#include "launch/options.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "formats/archive/mapped_file.h"
#include "launch/flag_options.h"
#include "launch/idle_options.h"
#include "launch/log_options.h"
#include "launch/system_properties.h"
#include "vm/base/assert.h"
#include "vm/base/bits.h"
#include "vm/base/flags.h"
#include "vm/base/log.h"
#include "vm/base/print.h"
#include "vm/base/text.h"
#include "vm/diagnostics/vm_reports.h"
#include "vm/runtime/vm_options.h"

namespace siphon::launch {
namespace {

constexpr uint64_t kSmallestStack = 136 * kKB;
/// The addresses that are set aside for generated code.
constexpr uint64_t kLargestCodeCache = 512 * kMB;
constexpr std::string_view kOptionsFile = "-XX:VMOptionsFile=";
constexpr size_t kMostOptions = 32768;
constexpr size_t kLargestOptionsFile = 4 * kMB;

/// An option that only sets a flag.
struct FlagShorthand {
  std::string_view option;
  std::string_view flag;
  bool value;
};

// An option may have several rows.
constexpr FlagShorthand kShorthands[] = {
    {"-Xint", "UseCompiler", false},
    {"-Xint", "CompileAtFirstCall", false},
    {"-Xmixed", "UseCompiler", true},
    {"-Xmixed", "CompileAtFirstCall", false},
    {"-Xcomp", "UseCompiler", true},
    {"-Xcomp", "CompileAtFirstCall", true},
    {"-Xcomp", "BackgroundCompilation", false},
    {"-Xbatch", "BackgroundCompilation", false},
    {"-Xrs", "ReduceSignalUsage", true},
    {"-Xnoclassgc", "ClassUnloading", false},
    {"-Xverify", "BytecodeVerificationLocal", true},
    {"-Xverify", "BytecodeVerificationRemote", true},
    {"-Xverify:all", "BytecodeVerificationLocal", true},
    {"-Xverify:all", "BytecodeVerificationRemote", true},
    {"-Xverify:remote", "BytecodeVerificationLocal", false},
    {"-Xverify:remote", "BytecodeVerificationRemote", true},
    {"-Xverify:none", "BytecodeVerificationLocal", false},
    {"-Xverify:none", "BytecodeVerificationRemote", false},
};

/// An option such as -Xmx512m.
struct SizeOption {
  std::string_view prefix;
  std::string_view meaning;
  uint64_t minimum;
  std::string_view flags[2];
};

constexpr SizeOption kSizeOptions[] = {
    {"-Xms", "initial heap size", 0, {"InitialHeapSize"}},
    {"-Xmx", "maximum heap size", 1, {"MaxHeapSize"}},
    {"-Xmn", "initial young generation size", 1, {"NewSize", "MaxNewSize"}},
};

/// An option that the module system reads as a system property. One that ends in a dot is numbered.
struct ModuleOption {
  std::string_view prefix;
  std::string_view property;
};

constexpr ModuleOption kModuleOptions[] = {
    {"--add-reads=", "jdk.module.addreads."},
    {"--add-exports=", "jdk.module.addexports."},
    {"--add-opens=", "jdk.module.addopens."},
    {"--add-modules=", "jdk.module.addmods."},
    {"--patch-module=", "jdk.module.patch."},
    {"--enable-native-access=", "jdk.module.enable.native.access."},
    {"--limit-modules=", "jdk.module.limitmods"},
    {"--module-path=", "jdk.module.path"},
    {"--upgrade-module-path=", "jdk.module.upgrade.path"},
};

/// These ask for what Siphon does anyway.
constexpr std::string_view kNeedlessOptions = "-Xdebug -Xnoagent";
constexpr std::string_view kAgentPrefixes[] = {"-javaagent:", "-agentlib:", "-agentpath:", "-Xrun"};

class OptionReader {
 public:
  explicit OptionReader(bool ignoreUnrecognized) : ignoreUnrecognized_(ignoreUnrecognized) {}

  Refusal read(std::string_view option) {
    using Reader = std::optional<Refusal> (OptionReader::*)(std::string_view);
    for (const Reader reader : {&OptionReader::readProperty, &OptionReader::readFlag, &OptionReader::readSize,
                                &OptionReader::readStackSize, &OptionReader::readModuleOption,
                                &OptionReader::readAssertions, &OptionReader::readLogging, &OptionReader::readOther}) {
      if (std::optional<Refusal> outcome = (this->*reader)(option)) return *outcome;
    }
    // The invocation API lets a caller pass non-standard options that another VM would know.
    const bool isIgnored = flags.IgnoreUnrecognizedVMOptions ||
                           (ignoreUnrecognized_ && (option.starts_with("-X") || option.starts_with('_')));
    return isIgnored ? Refusal() : fmt::format("Unrecognized option: {}", option);
  }

  /// Applies the options that depend on others.
  Refusal finish() const {
    if (isSetByUser(&flags.BytecodeVerificationRemote) && !flags.BytecodeVerificationRemote) {
      warn(
          "Options -Xverify:none and -noverify were deprecated in JDK 13 and will likely be removed in a future "
          "release.");
    }
    flags.ReservedCodeCacheSize = std::min(flags.ReservedCodeCacheSize, kLargestCodeCache);
    setFinalProperties();
    return applyOldGcLogOptions(gcLogPath_);
  }

 private:
  // Each of these returns nothing if the option is not of its kind.

  std::optional<Refusal> readProperty(std::string_view value) {
    if (!takePrefix(value, "-D")) return std::nullopt;
    const std::string_view name = takeUntil(value, '=');
    if (name == "java.ext.dirs" && !value.empty()) {
      return fmt::format("-Djava.ext.dirs={} is not supported.  Use -classpath instead.", value);
    }
    if (isReserved(name)) {
      warn(
          "Ignoring system property options whose names match the '-Djdk.module.*'. names that are reserved for "
          "internal use.");
      return Refusal();
    }
    if (name == "sun.java.command") vmOptions().javaCommand = value;
    if (name == "java.compiler" && (value.empty() || value == "NONE")) flags.UseCompiler = false;
    setProperty(name, value);
    return Refusal();
  }

  static bool isReserved(std::string_view name) {
    return std::any_of(std::begin(kModuleOptions), std::end(kModuleOptions), [&](const ModuleOption& row) {
      return row.property.ends_with('.') ? name.starts_with(row.property) : name == row.property;
    });
  }

  std::optional<Refusal> readFlag(std::string_view option) {
    if (takePrefix(option, "-XX:")) {
      if (flags.PrintVMOptions) {
        printTo(vmOutput(), "VM option '{}'\n", option);
        std::fflush(vmOutput());
      }
      return applyFlagOption(option, ignoreUnrecognized_ || flags.IgnoreUnrecognizedVMOptions);
    }
    std::optional<Refusal> outcome;
    for (const FlagShorthand& row : kShorthands) {
      if (row.option == option && setFlag(row.flag, row.value ? 1 : 0)) outcome.emplace();
    }
    if (!outcome && option.starts_with("-Xverify")) return fmt::format("Unrecognized verification option: {}", option);
    return outcome;
  }

  std::optional<Refusal> readSize(std::string_view option) {
    for (const SizeOption& row : kSizeOptions) {
      if (!option.starts_with(row.prefix)) continue;
      const std::optional<uint64_t> size = parseSize(option.substr(row.prefix.size()));
      if (!size || *size < row.minimum || *size > Flags::kNoLimit) {
        return fmt::format("Invalid {}: {}", row.meaning, option);
      }
      for (const std::string_view flag : row.flags) {
        if (!flag.empty()) setFlag(flag, static_cast<int64_t>(*size));
      }
      return Refusal();
    }
    return std::nullopt;
  }

  std::optional<Refusal> readStackSize(std::string_view option) {
    if (!option.starts_with("-Xss")) return std::nullopt;
    const std::optional<uint64_t> size = parseSize(option.substr(4));
    if (!size) return fmt::format("Invalid thread stack size: {}", option);
    if (*size != 0 && *size < kSmallestStack) {
      return fmt::format("\nThe Java thread stack size specified is too small. Specify at least {}k",
                         kSmallestStack / kKB);
    }
    const auto kilobytes = static_cast<int64_t>(*size / kKB + (*size % kKB != 0 ? 1 : 0));
    if (setFlag("ThreadStackSize", kilobytes)) return Refusal();
    return fmt::format("Invalid thread stack size: {}\nThe specified size exceeds the maximum representable size.",
                       option);
  }

  std::optional<Refusal> readModuleOption(std::string_view value) {
    for (const ModuleOption& row : kModuleOptions) {
      if (!takePrefix(value, row.prefix)) continue;
      std::string name(row.property);
      if (name.ends_with('.')) name += std::to_string(uses_[row.property]++);
      setProperty(name, value);
      if (row.prefix != "--patch-module=") return Refusal();
      if (value.find('=') == std::string_view::npos) return "Missing '=' in --patch-module specification";
      const std::string_view module = takeUntil(value, '=');
      while (!value.empty()) vmOptions().modulePatches.emplace_back(module, takeUntil(value, ':'));
      return Refusal();
    }
    return std::nullopt;
  }

  std::optional<Refusal> readAssertions(std::string_view target) {
    const std::string_view option = takeUntil(target, ':');
    const bool enabled = option.starts_with("-e");
    if (option == "-esa" || option == "-enablesystemassertions" || option == "-dsa" ||
        option == "-disablesystemassertions") {
      vmOptions().systemAssertions = enabled;
    } else if (option != "-ea" && option != "-enableassertions" && option != "-da" && option != "-disableassertions") {
      return std::nullopt;
    } else if (target.empty()) {
      vmOptions().userAssertions = enabled;
    } else {
      const bool isPackage = target.ends_with("...");
      std::string name(target.substr(0, target.size() - (isPackage ? 3 : 0)));
      std::replace(name.begin(), name.end(), '.', '/');
      vmOptions().assertionRules.push_back({name, isPackage, enabled});
    }
    return Refusal();
  }

  std::optional<Refusal> readLogging(std::string_view option) {
    if (option == "-Xlog") return applyLogOption("all");
    if (takePrefix(option, "-Xlog:")) return applyLogOption(option);
    if (takePrefix(option, "-Xloggc:")) {
      gcLogPath_ = option;
    } else if (option == "-verbose") {
      applyVerboseOption("class");
    } else if (takePrefix(option, "-verbose:")) {
      applyVerboseOption(option);
    } else {
      return std::nullopt;
    }
    return Refusal();
  }

  std::optional<Refusal> readOther(std::string_view option) {
    const auto begins = [&](std::string_view prefix) { return option.starts_with(prefix); };
    if (std::any_of(std::begin(kAgentPrefixes), std::end(kAgentPrefixes), begins)) {
      return fmt::format("Siphon cannot run agents or debuggers, since it has no JVM Tool Interface: {}", option);
    }
    if (begins("-Xbootclasspath:") || begins("-Xbootclasspath/p:")) {
      return fmt::format("{} is no longer a supported option.", takeUntil(option, ':'));
    }
    if (takePrefix(option, "-Xbootclasspath/a:")) {
      while (!option.empty()) {
        if (const auto entry = takeUntil(option, ':'); !entry.empty())
          vmOptions().bootClassPathAppend.emplace_back(entry);
      }
    } else if (option == "-Xshare:auto" || option == "-Xshare:on") {
      vmOptions().sharing = VmOptions::Sharing::kOn;
    } else if (option == "-Xshare:off") {
      vmOptions().sharing = VmOptions::Sharing::kOff;
    } else if (option == "-Xshare:dump") {
      vmOptions().sharing = VmOptions::Sharing::kDump;
    } else if (option == "-Xshare:dump-to-cache") {
      vmOptions().sharing = VmOptions::Sharing::kDumpToCache;
    } else if (option == "--enable-preview") {
      vmOptions().enablePreview = true;
    } else if (begins("--illegal-access=")) {
      warn(fmt::format("Ignoring option {}; support was removed in 17.0", option));
    } else if (option == "vfprintf" || option == "exit" || option == "abort") {
      warn(fmt::format("Ignoring the '{}' hook of the invocation API", option));
    } else if (option == "-Xcheck:jni") {
      warn("Ignoring option -Xcheck:jni; JNI calls are not checked");
    } else if (!listsWord(kNeedlessOptions, option)) {
      return std::nullopt;
    }
    return Refusal();
  }

  const bool ignoreUnrecognized_;
  /// Of each numbered module option.
  std::map<std::string_view, int> uses_;
  std::string gcLogPath_;
};

Refusal appendFromEnvironment(const char* variable, std::vector<std::string>& options) {
  const char* text = secure_getenv(variable);
  if (text == nullptr) return {};
  printTo(stderr, "Picked up {}: {}\n", variable, text);
  const std::optional<std::vector<std::string>> words = splitOptions(text);
  if (!words) return fmt::format("Unmatched quote in {}", variable);
  options.insert(options.end(), words->begin(), words->end());
  return {};
}

/// Replaces each -XX:VMOptionsFile=path by the options in that file.
Refusal insertOptionFiles(std::vector<std::string>& options) {
  for (auto at = options.begin(); at != options.end() && options.size() <= kMostOptions;) {
    std::string_view path = *at++;
    if (!takePrefix(path, kOptionsFile)) continue;
    std::string error;
    const auto file = archive::MappedFile::open(std::string(path), error);
    if (!file) return fmt::format("Could not open options file '{}': {}", path, error);
    std::string_view text(reinterpret_cast<const char*>(file->bytes().data()), file->bytes().size());
    if (text.size() > kLargestOptionsFile) {
      return fmt::format("Options file '{}' is larger than {} MB", path, kLargestOptionsFile / kMB);
    }
    if (text.find('\0') != std::string_view::npos) return fmt::format("Options file '{}' is not in UTF-8", path);
    takePrefix(text, "\xef\xbb\xbf");  // The byte order mark that some editors write.
    const auto words = splitOptions(text);
    if (!words) return fmt::format("Unmatched quote in {}", path);
    if (std::ranges::any_of(*words, [](const std::string& word) { return word.starts_with(kOptionsFile); })) {
      return fmt::format("Options file '{}' may not name another one", path);
    }
    at = options.insert(options.erase(at - 1), words->begin(), words->end()) + std::ssize(*words);
  }
  return {};
}

/// Some flags cover the options before them too.
void readEarlyFlags(const std::vector<std::string>& options) {
  for (std::string_view option : options) {
    if (!takePrefix(option, "-XX:") || option.empty()) continue;
    if (option == "+PrintFlagsInitial") {
      flags = {};
      for (FlagInfo& flag : allFlags()) flag.setByUser = false;
      printTo(stdout, "{}", describeAllFlags());
      std::exit(0);
    }
    if (listsWord("IgnoreUnrecognizedVMOptions PrintWarnings PrintVMOptions DisplayVMOutputToStderr",
                  option.substr(1))) {
      applyFlagOption(option, true);
    }
  }
}

/// What the launcher adds by itself is not shown as the user's.
bool isFromLauncher(std::string_view option) {
  return option.starts_with("-Djava.class.path") || option.starts_with("-Dsun.java.command") ||
         option.starts_with("-Dsun.java.launcher");
}

}  // namespace

Refusal readOptions(const JavaVMInitArgs& arguments) {
  std::vector<std::string> options;
  if (Refusal refusal = appendFromEnvironment("JAVA_TOOL_OPTIONS", options); !refusal.empty()) return refusal;
  for (jint i = 0; i < arguments.nOptions; i++) options.emplace_back(arguments.options[i].optionString);
  if (Refusal refusal = appendFromEnvironment("_JAVA_OPTIONS", options); !refusal.empty()) return refusal;
  if (Refusal refusal = insertOptionFiles(options); !refusal.empty()) return refusal;
  if (options.size() > kMostOptions) return fmt::format("There are more than {} VM options", kMostOptions);

  readEarlyFlags(options);
  if (kAssertions) flags.VerifyHeap = flags.VerifyIR = true;
  vmOptions() = {};
  setDefaultProperties();
  OptionReader reader(arguments.ignoreUnrecognized != JNI_FALSE);
  for (const std::string& option : options) {
    if (Refusal refusal = reader.read(option); !refusal.empty()) return refusal;
    if (!isFromLauncher(option)) vmOptions().inputArguments.push_back(option);
  }
  return reader.finish();
}

}  // namespace siphon::launch
