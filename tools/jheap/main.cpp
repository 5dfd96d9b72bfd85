#include <fcntl.h>
#include <unistd.h>

#include <cstring>

#include "tools/common/attach_client.h"
#include "tools/common/output.h"
#include "tools/common/text.h"
#include "tools/jheap/analysis.h"
#include "tools/jheap/live_dump.h"

namespace siphon::tools {
namespace {

constexpr size_t kFindingsInText = 5;
constexpr size_t kFindingsInPage = 30;

File openDump(const std::string& path, std::string_view expected) {
  File file = File::open(path, O_RDONLY | O_NONBLOCK);
  if (!file) fail("cannot open {}: {}; give {}", path, std::strerror(errno), expected);
  if (!S_ISREG(file.status().st_mode)) fail("{} is no regular file; a dump is read twice, so save it first", path);
  return file;
}

/// A pid, or a main class or jar. What looks like a file is one, so that a misspelt dump pauses no VM.
bool namesVm(const std::string& operand) {
  if (parseInteger<uint64_t>(operand)) return true;
  if (contains(operand, "/") || contains(operand, ".hprof")) return false;
  for (const std::string_view ending : {".gz", ".bin", ".dump", ".dmp"}) {
    if (operand.ends_with(ending)) return false;
  }
  return operand.ends_with(".jar") || !S_ISREG(File::open(operand, O_PATH).status().st_mode);
}

[[noreturn]] void failToSave(const std::string& path) {
  fail("cannot write {}: {}; choose another file", path, std::strerror(errno));
}

/// Whatever its name.
bool holdsDump(const std::string& path) {
  const File file = File::open(path, O_RDONLY | O_NONBLOCK);
  if (!file || !S_ISREG(file.status().st_mode)) return false;
  try {
    const hprof::Reader reader(file.descriptor(), nullptr);
    return true;
  } catch (const hprof::Damage&) {
    return false;
  }
}

File openPage(const std::string& path, int flags) {
  return File(open(path.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC | flags, 0600));
}

/// Fails unless the page can be written. Returns it if it is there already; a new one is made only once it has a text.
File reservePage(const std::string& path) {
  // A slip such as `--html a.hprof b.hprof` must not cost a dump.
  if (path.ends_with(".hprof") || path.ends_with(".gz") || holdsDump(path))
    failUsage("--html takes the page to write, not the dump {}", path);
  if (openPage(path, O_EXCL) && unlink(path.c_str()) == 0) return File();
  File file = openPage(path, 0);
  if (!file) failToSave(path);
  return file;
}

void savePage(File file, const std::string& path, const Report& report) {
  if (!file) file = openPage(path, O_EXCL);
  if (!file || (S_ISREG(file.status().st_mode) && ftruncate(file.descriptor(), 0) != 0)) failToSave(path);
  if (dprintf(file.descriptor(), "%s", reportPage(report).c_str()) < 0) failToSave(path);
}

size_t findingsAskedFor(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.value("--top");
  if (!text) return arguments.has("--html") ? kFindingsInPage : kFindingsInText;
  const size_t count = parseInteger<size_t>(*text).value_or(0);
  if (count == 0) failUsage("--top needs a whole number above 0, not '{}'", *text);
  return count;
}

Report examine(const File& dump, const std::string& name, const Question& question) {
  Progress progress;
  Report report = analyse(Heap(dump, name, progress), question, progress);
  report.source = name;
  return report;
}

void listDominators(const File& dump, const std::string& name) {
  Progress progress;
  const Heap heap(dump, name, progress);
  progress.silence();
  if (!heap.damage.empty()) writeError(fmt::format("PARTIAL: the dump is incomplete: {}", heap.damage));
  writeDominatorTable(heap);
}

int run(const Arguments& arguments) {
  if (arguments.operands.size() != 1) failUsage("give one pid or one heap dump");
  const std::optional<std::string> olderPath = arguments.value("--diff");
  const std::optional<std::string> pagePath = arguments.value("--html");
  if (olderPath && pagePath) failUsage("--diff does not go with --html");
  if (arguments.has("--dominators") && (pagePath || arguments.has("--json")))
    failUsage("--dominators prints only a table");
  Question question{.findings = findingsAskedFor(arguments),
                    .className = arguments.value("--class"),
                    .wantsStrings = arguments.has("--strings"),
                    .wantsTree = pagePath.has_value()};

  // All that can fail comes before the pause of a VM.
  const std::string& operand = arguments.operands.front();
  std::optional<Jvm> jvm;
  if (namesVm(operand)) jvm.emplace(findOnlyOperand(arguments));
  File dump = jvm ? File() : openDump(operand, "a heap dump, or the pid of a VM");
  File page = pagePath ? reservePage(*pagePath) : File();
  std::optional<Report> older;
  if (olderPath)
    question.older =
        &older.emplace(examine(openDump(*olderPath, "--diff a saved heap dump"), *olderPath, {.wantsBaseline = true}));
  if (jvm) dump = takeDump(*jvm, arguments);
  const std::string name = jvm ? fmt::format("VM {}", jvm->pid()) : operand;

  if (arguments.has("--dominators")) {
    listDominators(dump, name);
    return 0;
  }
  const Report report = examine(dump, name, question);
  if (pagePath) savePage(std::move(page), *pagePath, report);
  if (arguments.has("--json")) {
    writeOut(reportJson(report).line());
  } else {
    writeOut(pagePath ? fmt::format("Wrote {}\n", oneLine(absolutePath(*pagePath))) : reportText(report));
  }
  return 0;
}

}  // namespace

Command toolCommand() {
  return {
      .name = "jheap",
      .run = run,
      .summary = "show what holds a Java heap's memory, and why",
      .usage = {"[<options>] <pid | dump.hprof[.gz]>"},
      .description =
          "Lists the objects that retain most, each with the shortest strong path from a GC root. Given a pid,\n"
          "or a main class, it pauses the VM for a full collection and a dump, which it removes afterwards.",
      .options =
          {{.spellings = "--class",
            .value = "<name>",
            .help = "Show the paths to this class's instances",
            .isMode = true},
           {.spellings = "--diff",
            .value = "<older>",
            .help = "Show what has grown since an older dump",
            .isMode = true},
           {.spellings = "--dominators", .help = "Print each object's dominator and retained size", .isMode = true},
           {.spellings = "--top", .value = "<count>", .help = "Show so many findings; by default 5, or 30 on a page"},
           {.spellings = "--strings", .help = "Show the contents of a few strings of each finding"},
           {.spellings = "--html", .value = "<file>", .help = "Write one page with a treemap and a tree"},
           kJsonOption,
           kDumpFolderOption,
           kTimeoutOption},
      .completesVms = false,
  };
}

}  // namespace siphon::tools
