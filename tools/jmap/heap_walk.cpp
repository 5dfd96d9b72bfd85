// jmap -histo and -dump, for which the VM pauses and walks its heap.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "tools/common/attach_client.h"
#include "tools/common/json.h"
#include "tools/common/output.h"
#include "tools/common/text.h"
#include "tools/jmap/modes.h"

namespace siphon::tools {
namespace {

/// What follows the colon: `live,file=x`.
class Suboptions {
 public:
  /// In `known`, a name that ends with '=' takes a value.
  Suboptions(const Arguments::Given& mode, std::initializer_list<std::string_view> known) {
    for (std::string_view item : words(mode.value, ",")) {
      const auto* name = std::find_if(known.begin(), known.end(), [&](std::string_view candidate) {
        return candidate.ends_with('=') ? item.starts_with(candidate) && item != candidate : item == candidate;
      });
      if (name == known.end()) failUsage("{} has no option '{}'", mode.name, item);
      values_[*name] = item.substr(name->size());
    }
  }

  /// Empty if it is not given.
  std::string value(std::string_view name) const { return values_.contains(name) ? values_.at(name) : ""; }
  /// Never empty, which a VM would take for -live and run a full collection.
  std::string scope() const { return values_.contains("live") ? "-live" : "-all"; }

 private:
  std::map<std::string_view, std::string> values_;
};

/// Rows are `<rank>: <instances> <bytes> <class> [(<module>)]`, and the last is `Total <instances> <bytes>`.
Json histogramJson(pid_t pid, std::string_view text) {
  Json json = Json::object().set("pid", pid);
  Json classes = Json::array();
  for (std::string_view line : lines(text)) {
    std::vector<std::string_view> fields = words(line);
    if (fields.size() < 3) continue;
    auto instances = parseInteger<uint64_t>(fields[1]);
    auto size = parseInteger<uint64_t>(fields[2]);
    if (fields[0] == "Total") json.set("instances", instances).set("size", size);
    if (!fields[0].ends_with(':') || fields.size() < 4) continue;
    std::string_view name(fields[3].begin(), line.end());
    std::optional<std::string_view> module;
    if (size_t at = name.rfind(" ("); at != name.npos && name.ends_with(')')) {
      module = name.substr(at + 2, name.size() - at - 3);
      name = name.substr(0, at);
    }
    classes.append(
        Json::object().set("name", name).set("module", module).set("instances", instances).set("size", size));
  }
  return json.set("classes", std::move(classes));
}

[[noreturn]] void failToSave(const std::string& path) {
  fail("cannot write {}: {}; choose another file", path, std::strerror(errno));
}

/// The VM writes a dump among its own mounts, where the same path may name another file than here.
std::string asSeenFromHere(const Process& process, const std::string& path) {
  struct stat there = process.openRoot().openInside(path, O_PATH).status();
  struct stat here = File::open(path, O_PATH).status();
  bool isSame = here.st_dev == there.st_dev && here.st_ino == there.st_ino;
  return isSame ? path : fmt::format("/proc/{}/root{}", process.pid(), path);
}

}  // namespace

void showHistogram(const Arguments& arguments) {
  Suboptions options(*arguments.mode, {"live", "all", "file=", "parallel="});
  Jvm jvm = findOnlyOperand(arguments);
  // The tool writes the file itself, since JDK 8 and 11 cannot. It is opened first, so that no pause is in vain.
  std::string path = options.value("file=");
  File file = path.empty() ? File() : File::open(path, O_WRONLY | O_CREAT | O_NOFOLLOW);
  if (!path.empty() && !file) failToSave(path);

  AttachClient client(jvm, arguments, kHeapWalkSeconds);
  std::string text = client.ask({"inspectheap", {options.scope(), "", options.value("parallel=")}});
  if (arguments.has("--json")) text = histogramJson(jvm.pid(), text).line();
  if (!file) return writeOut(text);
  if (S_ISREG(file.status().st_mode) && ftruncate(file.descriptor(), 0) != 0) failToSave(path);
  if (dprintf(file.descriptor(), "%s", text.c_str()) < 0) failToSave(path);
  writeOut(fmt::format("Heap inspection file created: {}\n", absolutePath(path)));
}

void dumpHeap(const Arguments& arguments) {
  Suboptions options(*arguments.mode, {"live", "all", "format=b", "file=", "gz="});
  if (options.value("file=").empty()) failUsage("-dump needs file=<path>");
  std::string path = absolutePath(options.value("file="));
  Jvm jvm = findOnlyOperand(arguments);
  std::string reply =
      AttachClient(jvm, arguments, kHeapWalkSeconds).ask({"dumpheap", {path, options.scope(), options.value("gz=")}});
  if (!contains(reply, "Heap dump file created")) {  // The status is 0 even then.
    fail("VM {} wrote no complete dump to {} ({}); name a new file in a folder with room that user {} can write to",
         jvm.pid(), path, lastPart(trim(reply), '\n'), jvm.process().ownerName());
  }
  writeOut(replaceAll(reply, path, asSeenFromHere(jvm.process(), path)));
}

}  // namespace siphon::tools
