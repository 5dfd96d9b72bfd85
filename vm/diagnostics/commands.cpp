#include "vm/diagnostics/commands.h"

#include <algorithm>
#include <vector>

#include "formats/attach/heap_summary.h"
#include "vm/base/flags.h"
#include "vm/base/statistics.h"
#include "vm/diagnostics/class_histogram.h"
#include "vm/diagnostics/heap_reports.h"
#include "vm/diagnostics/thread_dump.h"
#include "vm/diagnostics/vm_reports.h"
#include "vm/heap/heap.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/java_thread.h"

namespace siphon {
namespace {

using Words = std::vector<std::string_view>;
using Output = Result<std::string>;

enum class Needs : uint8_t { kNothing, kHeap, kJava };

struct Call {
  bool has(std::string_view option) const { return std::count(arguments.begin(), arguments.end(), option) > 0; }

  Thread* thread;  // Null for a command that needs nothing.
  Words arguments;
};

struct Command {
  std::string_view name;
  Needs needs;
  Output (*run)(const Call&);
  std::string_view options{};  // With spaces between; "*" is anything.
  std::string_view help{};
};

Words splitWords(std::string_view text) {
  Words words;
  for (size_t start = 0; (start = text.find_first_not_of(" \t\r\n", start)) != text.npos;
       start += words.back().size()) {
    words.push_back(text.substr(start, text.find_first_of(" \t\r\n", start) - start));
  }
  return words;
}

Output help(const Call& call);

Output systemProperties(const Call& call) {
  const Value stored =
      SIPHON_TRY(callStatic(*call.thread, "jdk/internal/vm/VMSupport", "serializePropertiesToByteArray", "()[B"));
  const auto* bytes = static_cast<const Array*>(stored.asObject());
  return std::string(bytes->data<char>(), bytes->length());
}

Output threadDump(const Call& call) { return describeThreads(*call.thread, call.has("-l")); }

Output classHistogram(const Call& call) {
  if (!call.has("-all")) Heap::collectFully(*call.thread, GcCause::kHeapInspection);
  return describeClassHistogram(*call.thread);
}

Output collect(const Call& call) {
  Heap::collectFully(*call.thread, GcCause::kDiagnosticCommand);
  return "";
}

Output runFinalization(const Call& call) {
  SIPHON_TRY(callStatic(*call.thread, "java/lang/System", "runFinalization", "()V"));
  return "";
}

Output printFlag(const Call& call) {
  const std::string_view name = call.arguments.empty() ? "" : call.arguments.front();
  const FlagInfo* flag = findFlag(name);
  return flag != nullptr ? flagOption(*flag) + '\n' : fmt::format("no such flag '{}'\n", name);
}

Output uptime(const Call& /*call*/) {
  return fmt::format("{:.3f} s\n", static_cast<double>(statistics.uptimeNanos()) / kNanosPerSecond);
}

template <std::string (*kDescribe)()>
Output report(const Call& /*call*/) {
  return kDescribe();
}

constexpr Command kOperations[] = {
    {attach::kHeapSummaryCommand, Needs::kNothing, [](const Call&) -> Output { return encode(summarizeHeap()); }},
    {"inspectheap", Needs::kHeap, classHistogram},
    {"printflag", Needs::kNothing, printFlag},
    {"properties", Needs::kJava, systemProperties},
    {"threaddump", Needs::kHeap, threadDump},
};

constexpr Command kJcmdCommands[] = {
    {"GC.class_histogram", Needs::kHeap, classHistogram, "-all",
     "Count objects by class, after a full collection unless -all is given."},
    {"GC.heap_info", Needs::kNothing, report<describeHeap>, "", "Print the size and use of each space."},
    {"GC.run", Needs::kHeap, collect, "", "Run a full collection."},
    {"GC.run_finalization", Needs::kJava, runFinalization, "", "Call java.lang.System.runFinalization()."},
    {"Thread.print", Needs::kHeap, threadDump, "-l -e",
     "Print all threads with their stacks; -l adds java.util.concurrent locks."},
    {"VM.command_line", Needs::kNothing, report<describeCommandLine>, "",
     "Print the command line that started the VM."},
    {"VM.flags", Needs::kNothing,
     [](const Call& call) -> Output { return call.has("-all") ? describeAllFlags() : describeChangedFlags(); }, "-all",
     "Print the flags that are set or chosen at start; -all prints every flag."},
    {"VM.system_properties", Needs::kJava, systemProperties, "", "Print the system properties."},
    {"VM.uptime", Needs::kNothing, uptime, "", "Print the time since the VM started."},
    {"VM.version", Needs::kNothing, report<describeVersion>, "", "Print the versions of the VM and the class library."},
    {"help", Needs::kNothing, help, "*", "List the commands, or describe one."},
};

const Command* findCommand(std::span<const Command> table, std::string_view name) {
  auto found = std::find_if(table.begin(), table.end(), [&](const Command& command) { return command.name == name; });
  return found == table.end() ? nullptr : &*found;
}

Output help(const Call& call) {
  if (call.arguments.empty() || call.has("-all")) {
    std::string text = "The following commands are available:\n";
    for (const Command& command : kJcmdCommands) text += fmt::format("{}\n", command.name);
    return text + "\nFor more information about a specific command use 'help <command>'.\n";
  }
  const Command* command = findCommand(kJcmdCommands, call.arguments.front());
  if (command == nullptr) return fmt::format("Help unavailable : '{}' : No such command\n", call.arguments.front());
  return fmt::format("{}\n{}\n", command->name, command->help);
}

template <typename... Args>
attach::Reply failure(fmt::format_string<Args...> format, Args&&... args) {
  return {attach::kFailure, fmt::format(format, static_cast<Args&&>(args)...) + '\n'};
}

Output runAttached(Thread& thread, const Command& command, const Words& arguments) {
  HandleScope scope(thread);
  if (command.needs == Needs::kJava) SIPHON_TRY(adoptThread(thread, systemThreadGroup(), "Attach Listener", true));
  return command.run({&thread, arguments});
}

attach::Reply run(const Command& command, const Words& arguments) {
  if (command.needs == Needs::kNothing) return {attach::kSuccess, command.run({nullptr, arguments}).value()};
  if (std::atomic_ref(statistics.bootedWallMillis).load() == 0) return failure("The VM is still starting");
  Thread& thread = Thread::attach();
  Output output = runAttached(thread, command, arguments);
  attach::Reply reply = output.ok() ? attach::Reply{attach::kSuccess, std::move(output).value()}
                                    : failure("{}", thread.takeException()->type()->externalName());
  exitThread(thread);
  return reply;
}

attach::Reply runJcmd(std::string_view line) {
  Words words = splitWords(line);
  if (words.empty()) return {};
  const Command* command = findCommand(kJcmdCommands, words.front());
  if (command == nullptr) return failure("java.lang.IllegalArgumentException: Unknown diagnostic command");
  words.erase(words.begin());
  std::erase_if(words, [](std::string_view word) { return word.ends_with("=false"); });
  const Call allowed{nullptr, splitWords(command->options)};
  for (std::string_view& word : words) {
    if (word.ends_with("=true")) word = word.substr(0, word.find('='));
    if (!allowed.has("*") && !allowed.has(word)) {
      return failure("java.lang.IllegalArgumentException: Unknown argument '{}' in diagnostic command.", word);
    }
  }
  return run(*command, words);
}

}  // namespace

attach::Reply executeRequest(const attach::Request& request) {
  const std::string& first = request.arguments[0];
  if (request.command == "jcmd") return runJcmd(first);
  if (request.command == "setflag") {  // Flags are fixed once the VM has started.
    return findFlag(first) != nullptr ? failure("flag '{}' cannot be changed", first)
                                      : failure("flag {} does not exist", first);
  }
  const Command* operation = findCommand(kOperations, request.command);
  if (operation == nullptr) return failure("Operation {} not recognized!", request.command);
  return run(*operation, splitWords(first));
}

}  // namespace siphon
