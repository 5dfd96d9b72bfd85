#include "launch/log_options.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "launch/idle_options.h"
#include "vm/base/flags.h"
#include "vm/base/log_output.h"
#include "vm/base/print.h"
#include "vm/base/text.h"

namespace siphon::launch {
namespace {

constexpr uint64_t kMostFiles = 1000;

/// HotSpot 17's. Siphon logs nothing under most of them.
constexpr std::string_view kTagNames =
    "add age alloc annotation arguments attach barrier biasedlocking blocks bot breakpoint bytecode cds census class "
    "classhisto cleanup codecache compaction compilation condy constantpool constraints container coops cpu cset data "
    "datacreation dcmd decoder defaultmethods director dump dynamic ergo event exceptions exit fingerprint free "
    "freelist gc handshake hashtables heap humongous ihop iklass indy init inlining install interpreter itables jfr "
    "jit jni jvmci jvmti lambda library liveness load loader logging malloc map mark marking membername memops "
    "metadata metaspace methodcomparator methodhandles mirror mmu module monitorinflation monitormismatch nestmates "
    "nmethod nmt normalize numa objecttagging obsolete oldobject oom oopmap oops oopstorage os owner pagesize parser "
    "patch path perf periodic phases plab placeholders preorder preview promotion protectiondomain ptrqueue purge "
    "record redefine ref refine region reloc remset resolve safepoint sampling scavenge sealed setting smr "
    "stackbarrier stackmap stacktrace stackwalk start startup startuptime state stats streaming stringdedup "
    "stringtable subclass survivor suspend sweep symboltable system table task thread throttle time timer tlab "
    "tracking trimnative unload unshareable update valuebasedclasses verification verify vmmutex vmoperation vmthread "
    "vtables vtablestubs workgang";

/// HotSpot takes tags, levels and decorators in either case.
std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = lowerCaseOf(c);
  return lower;
}

/// Up to the next colon outside double quotes, and without those.
std::string takeField(std::string_view& text) {
  std::string field;
  for (bool isQuoted = false; !text.empty();) {
    const char c = text.front();
    text.remove_prefix(1);
    if (c == ':' && !isQuoted) break;
    if (c == '"') {
      isQuoted = !isQuoted;
    } else {
      field += c;
    }
  }
  return field;
}

/// `gc`, `gc+heap=debug`, `gc*` or `all`.
struct Selection {
  bool matches(const LogTagInfo& row) const {
    const auto isInRow = [&](const std::string& tag) { return listsWord(row.name, tag, ','); };
    return std::ranges::all_of(tags, isInRow) &&
           (allowsMore || std::ssize(tags) == std::ranges::count(row.name, ',') + 1);
  }

  std::string text;
  std::vector<std::string> tags;
  bool allowsMore = false;
  LogLevel level = LogLevel::kInfo;
};

Refusal parseSelection(std::string_view text, Selection& selection) {
  selection.text = text;
  std::string_view tags = takeUntil(text, '=');
  if (tags.size() < selection.text.size()) {
    const auto* level = std::ranges::find(kLogLevelNames, text);
    if (level == std::end(kLogLevelNames)) return fmt::format("Invalid level '{}' in log selection.", text);
    selection.level = static_cast<LogLevel>(level - kLogLevelNames);
  }
  selection.allowsMore = tags == "all" || tags.ends_with('*');
  if (tags == "all") return {};
  if (selection.allowsMore) tags.remove_suffix(1);
  do {
    const std::string& tag = selection.tags.emplace_back(takeUntil(tags, '+'));
    if (!listsWord(kTagNames, tag)) return fmt::format("Invalid tag '{}' in log selection.", tag);
  } while (!tags.empty());
  return {};
}

void applySelection(const Selection& selection, LogOutput& output) {
  bool matched = false;
  for (const LogTagInfo& row : kLogTags) {
    if (!selection.matches(row)) continue;
    matched = true;
    output.select(row.tag, selection.level <= row.level);
  }
  if (!matched && selection.level <= LogLevel::kInfo) noteIdleOption("-Xlog:" + selection.text);
}

Refusal parseDecorators(std::string_view text, uint32_t& bits) {
  bits = text.empty() ? LogOutput::defaultDecorators() : 0;
  if (text == "none") return {};
  const std::span<const LogDecorator> all = logDecorators();
  while (!text.empty()) {
    const std::string_view name = takeUntil(text, ',');
    const auto found = std::ranges::find_if(
        all, [&](const LogDecorator& row) { return row.name == name || row.abbreviation == name; });
    if (found == all.end()) return fmt::format("Invalid decorator '{}'.", name);
    bits |= 1U << (found - all.begin());
  }
  return {};
}

Refusal parseRotation(std::string_view text, LogRotation& rotation) {
  while (!text.empty()) {
    std::string_view value = takeUntil(text, ',');
    const std::string_view name = takeUntil(value, '=');
    const bool isCount = name == "filecount";
    if (!isCount && name != "filesize") return fmt::format("Invalid option '{}' for log file output.", name);
    const uint64_t most = isCount ? kMostFiles : UINT64_MAX;
    const std::optional<uint64_t> number = parseSize(value);
    if (!number || *number > most) return fmt::format("Invalid option: {} must be in range [0, {}]", name, most);
    (isCount ? rotation.fileCount : rotation.fileSize) = *number;
  }
  return {};
}

/// %p is the process id, and %t the time.
std::string expandPath(std::string path) {
  if (const size_t at = path.find("%p"); at != std::string::npos) path.replace(at, 2, std::to_string(getpid()));
  if (const size_t at = path.find("%t"); at != std::string::npos) {
    const time_t now = std::time(nullptr);
    tm parts{};
    char text[32];
    path.replace(at, 2, text, std::strftime(text, sizeof text, "%F_%H-%M-%S", localtime_r(&now, &parts)));
  }
  return path;
}

/// `name` is `stdout`, `stderr` or `file=path`.
Refusal configure(std::string_view selectionsText, const std::string& name, std::string_view decoratorsText,
                  std::string_view optionsText) {
  std::vector<Selection> selections;
  while (!selectionsText.empty()) {
    Refusal refusal = parseSelection(takeUntil(selectionsText, ','), selections.emplace_back());
    if (!refusal.empty()) return refusal;
  }
  uint32_t decorators = 0;
  if (Refusal refusal = parseDecorators(decoratorsText, decorators); !refusal.empty()) return refusal;
  LogRotation rotation;
  if (Refusal refusal = parseRotation(optionsText, rotation); !refusal.empty()) return refusal;

  LogOutput* output = LogOutput::find(name);
  if (output == nullptr) {
    std::string_view given = name;
    if (!takePrefix(given, "file=")) return fmt::format("Unsupported log output type: {}", name);
    const std::string path = expandPath(std::string(given));
    std::optional<LogFile> file = LogFile::open(path, rotation);
    if (!file) return fmt::format("Error opening log file '{}': {}", path, std::strerror(errno));
    output = &LogOutput::add(name, std::move(*file));
  } else if (!optionsText.empty()) {
    warn("Output options for existing outputs are ignored.");
  }
  output->setDecorators(decorators);
  for (const Selection& selection : selections) applySelection(selection, *output);
  return {};
}

Refusal configure(std::string_view text) {
  const std::string selections = lowerCase(takeField(text));
  std::string name = takeField(text);
  if (name.empty()) name = "stdout";
  if (name != "stdout" && name != "stderr" && name.find('=') == std::string::npos) name.insert(0, "file=");
  const std::string decorators = lowerCase(takeField(text));
  const std::string options = takeField(text);
  if (!text.empty()) warn(fmt::format("Ignoring excess -Xlog options: \"{}\"", text));
  return configure(selections.empty() ? "all" : selections, name, decorators, options);
}

[[noreturn]] void printHelpAndExit() {
  printTo(stdout,
          "-Xlog Usage: -Xlog[:[selections][:[output][:[decorators][:output-options]]]]\n\n"
          "selections: all, or tag1[+tag2...][*][=level][,...], where * allows more tags. There are lines for:\n");
  for (const LogTagInfo& row : kLogTags) {
    std::string tags(row.name);
    std::ranges::replace(tags, ',', '+');
    printTo(stdout, "  {}={}\n", tags, kLogLevelNames[static_cast<size_t>(row.level)]);
  }
  printTo(stdout, "output: stdout, stderr or file=<path>, in which %p is the process id and %t the time\n");
  printTo(stdout, "decorators: none, or some of these:\n");
  for (const LogDecorator& row : logDecorators()) printTo(stdout, "  {} ({})\n", row.name, row.abbreviation);
  printTo(stdout, "output-options: filecount=<old files to keep>,filesize=<size at which the file is set aside>\n");
  std::exit(0);
}

}  // namespace

Refusal applyLogOption(std::string_view text) {
  if (text == "help") printHelpAndExit();
  if (text == "async") {
    noteIdleOption("-Xlog:async");
  } else if (text == "disable") {
    LogOutput::deselectAll();
  } else if (const Refusal refusal = configure(text); !refusal.empty()) {
    return fmt::format("{}\nInvalid -Xlog option '-Xlog:{}'", refusal, text);
  }
  return {};
}

void applyVerboseOption(std::string_view subject) {
  if (subject == "gc") {
    setVerbose(LogTag::kGc, true);
  } else if (subject == "class") {
    setVerbose(LogTag::kClassLoad, true);
    setVerbose(LogTag::kClassUnload, true);
  } else {
    noteIdleOption(fmt::format("-verbose:{}", subject));
  }
}

Refusal applyOldGcLogOptions(std::string_view path) {
  if (path.empty() && !flags.PrintGC && !flags.PrintGCDetails) return {};
  return configure(flags.PrintGCDetails ? "gc*" : "gc", path.empty() ? "stdout" : fmt::format("file={}", path), {}, {});
}

}  // namespace siphon::launch
