#include <fcntl.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "tools/common/attach_client.h"
#include "tools/common/counter_listing.h"
#include "tools/common/output.h"
#include "tools/common/text.h"

namespace siphon::tools {
namespace {

/// No VM has this command: the tool reads the counters itself.
constexpr std::string_view kPrintCounters = "PerfCounter.print";

std::vector<std::string> readScript(const std::string& path) {
  constexpr size_t kMaxScriptSize = 1 << 20;
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  File file = File::open(path, O_RDONLY);
  std::optional<std::string> script = file ? file.readAll(kMaxScriptSize) : std::nullopt;
  if (!script) fail("cannot read {}: {}; -f needs a file of commands", path, std::strerror(errno));
  if (script->starts_with(kByteOrderMark)) script->erase(0, kByteOrderMark.size());
  std::vector<std::string> commands;
  for (std::string_view line : lines(*script)) {
    line = trim(line);
    if (line == "stop") break;
    if (!line.empty() && !line.starts_with('#')) commands.emplace_back(line);
  }
  return commands;
}

std::vector<std::string> commandsIn(std::span<const std::string> words) {
  auto fileOption = std::find(words.begin(), words.end(), "-f");
  if (fileOption == words.end()) return {words.empty() ? "help" : join(words, " ")};
  if (words.end() - fileOption != 2) failUsage("-f needs one file, with nothing after it");
  return readScript(words.back());
}

void execute(Jvm& jvm, const std::vector<std::string>& commands, const Arguments& arguments) {
  AttachClient client(jvm, arguments, kHeapWalkSeconds);
  for (const std::string& command : commands) {
    if (command == kPrintCounters) {
      Sample sample = jvm.requireCounters().read();
      for (const Sample::Entry& entry : listCounters(sample, Counters::kAll)) writeOut(assignment(entry) + '\n');
    } else {
      std::string reply = client.askJcmd(command);
      writeOut(reply.empty() ? "Command executed successfully\n" : reply);
    }
    flushOut();
  }
}

int executeOnAll(const std::vector<std::string>& commands, const Arguments& arguments) {
  int exitCode = 0;
  Jvm::forEach([&](Jvm& jvm) {
    writeOut(fmt::format("{}:\n", jvm.pid()));
    try {
      execute(jvm, commands, arguments);
    } catch (const ToolError& error) {
      writeError(error.what());
      exitCode = 1;
    }
  });
  return exitCode;
}

int run(const Arguments& arguments) {
  if (arguments.has("-l") || arguments.operands.empty()) {
    Jvm::forEach(
        [](const Jvm& jvm) { writeOut(fmt::format("{} {}\n", jvm.pid(), oneLine(jvm.launchLine().command))); });
    return 0;
  }
  const std::string& target = arguments.operands.front();
  std::vector<std::string> commands = commandsIn(std::span(arguments.operands).subspan(1));
  std::optional<pid_t> pid = parseInteger<pid_t>(target);
  if (pid == 0) return executeOnAll(commands, arguments);
  if (pid) writeOut(fmt::format("{}:\n", *pid));  // Scripts expect this line even when there is no such VM.
  Jvm jvm = Jvm::find(target);
  if (!pid) writeOut(fmt::format("{}:\n", jvm.pid()));
  execute(jvm, commands, arguments);
  return 0;
}

}  // namespace

Command toolCommand() {
  return {
      .name = "jcmd",
      .run = run,
      .summary = "send a diagnostic command to a Java VM",
      .usage = {"[--timeout <seconds>] <pid | main class> [<command>... | PerfCounter.print | -f <file>]", "[-l]"},
      .description =
          "The command 'help' lists what a VM offers. PerfCounter.print prints its counters without attaching.\n"
          "-f reads one command a line, up to a line 'stop'. The pid 0 stands for every VM.",
      .options = {{.spellings = "-l", .help = "List the running VMs, as with no arguments"}, kTimeoutOption},
      .operandEndsOptions = true,
  };
}

}  // namespace siphon::tools
