#include "vm/diagnostics/commands/command_table.h"

#include <malloc.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <memory>

#include "vm/diagnostics/class_histogram.h"
#include "vm/diagnostics/class_reports.h"
#include "vm/diagnostics/heap_dump/heap_dump.h"
#include "vm/diagnostics/heap_reports.h"
#include "vm/diagnostics/live_flags.h"
#include "vm/diagnostics/management_agent.h"
#include "vm/diagnostics/thread_dump.h"
#include "vm/diagnostics/vm_reports.h"
#include "vm/heap/heap.h"
#include "vm/runtime/java_call.h"

namespace siphon::commands {
namespace {

using enum Needs;

constexpr Parameter option(const char* name, const char* help) {
  return {name, Parameter::Kind::kOption, Parameter::Type::kBoolean, help};
}
constexpr Parameter setting(const char* name, const char* help) {
  return {name, Parameter::Kind::kOption, Parameter::Type::kString, help};
}
constexpr Parameter argument(const char* name, const char* help = "") {
  return {name, Parameter::Kind::kArgument, Parameter::Type::kString, help};
}
constexpr Parameter optionalArgument(const char* name, const char* help) {
  return {name, Parameter::Kind::kOptionalArgument, Parameter::Type::kString, help};
}

/// A command with no parameters, from a function that takes the thread or nothing, and returns text or nothing.
template <auto kAction>
Output simply(const Call& call) {
  if constexpr (std::is_invocable_v<decltype(kAction)>) {
    return kAction();
  } else if constexpr (std::is_invocable_r_v<std::string, decltype(kAction), Thread&>) {
    return kAction(*call.thread);
  } else if constexpr (std::is_invocable_r_v<Result<void>, decltype(kAction), Thread&>) {
    SIPHON_TRY(kAction(*call.thread));
    return "";
  } else {
    return SIPHON_TRY(kAction(*call.thread));
  }
}

// The heap.

constexpr Parameter kAll = option("-all", "Include unreachable objects, and run no full collection first");
constexpr Parameter kHistogramParameters[] = {kAll, setting("-parallel", "Accepted; one thread counts")};
constexpr Parameter kInspectParameters[] = {argument("scope"), argument("file")};
constexpr Parameter kDumpParameters[] = {argument("filename", "A file that does not exist yet"), kAll,
                                         setting("-gz", "Compress with gzip, from 1 (fastest) to 9")};
constexpr Parameter kDumpOperationParameters[] = {argument("filename"), argument("scope"), argument("-gz")};
constexpr Parameter kMetaspaceParameters[] = {option("basic", "Accepted; there is one report")};

/// An empty scope means the live objects, as on HotSpot.
bool isLiveOnly(const Call& call) { return !call.isOn("-all") && call.value("scope") != "-all"; }

Output classHistogram(const Call& call) { return describeClassHistogram(*call.thread, isLiveOnly(call)); }

Output inspectHeap(const Call& call) {
  const std::string path = call.value("file");
  if (path.empty()) return classHistogram(call);
  const std::string table = describeClassHistogram(*call.thread, isLiveOnly(call));
  const StateScope outside(*call.thread, ThreadState::kInNative);
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "we"), std::fclose);
  if (!file || std::fputs(table.c_str(), file.get()) < 0 || std::fflush(file.get()) != 0) {
    return Answer::failure(fmt::format("Unable to write {}: {}\n", path, std::strerror(errno)));
  }
  return fmt::format("Heap inspection file created: {}\n", path);
}

Output heapDump(const Call& call) {
  const std::string level = call.value("-gz");
  if (level.size() > 1 || level.find_first_not_of("123456789") != level.npos) {
    return Answer::failure(fmt::format("Compression level out of range (1-9): {}\n", level));
  }
  const HeapDumpRequest request{call.value("filename"), isLiveOnly(call), level.empty() ? 0 : level.front() - '0'};
  const HeapDumpOutcome outcome = dumpHeap(*call.thread, request);
  const std::string text = announceHeapDump(request) + outcome.report;
  return outcome.error == 0 ? text : Answer::failure(text);
}

/// The stock jmap turns any other status into a stack trace.
Output heapDumpOperation(const Call& call) { return SIPHON_TRY(heapDump(call)).text; }

Result<void> collect(Thread& thread) {
  Heap::collectFully(thread, GcCause::kDiagnosticCommand);
  return {};
}

Result<void> runFinalization(Thread& thread) {
  SIPHON_TRY(callStatic(thread, "java/lang/System", "runFinalization", "()V"));
  return {};
}

std::string encodeHeapSummary() { return encode(summarizeHeap()); }

std::string trimNativeHeap() { return malloc_trim(0) != 0 ? "Memory was released.\n" : "No memory to release.\n"; }

// Threads.

constexpr Parameter kThreadParameters[] = {option("-l", "Add the java.util.concurrent locks that each thread holds"),
                                           option("-e", "Accepted; processor time is always shown")};
constexpr Parameter kThreadOperationParameters[] = {argument("options")};

Output threadDump(const Call& call) {
  return describeThreads(*call.thread, call.isOn("-l") || call.value("options").find('l') != std::string::npos);
}

Result<void> dataDump(Thread& thread) {
  printQuitReport(thread);
  return {};
}

// Flags and properties.

constexpr Parameter kFlagListParameters[] = {option("-all", "Print every flag")};
constexpr Parameter kFlagParameters[] = {argument("flag name", "A flag that VM.flags -all calls manageable"),
                                         optionalArgument("string value", "Its new value")};

Output listFlags(const Call& call) { return call.isOn("-all") ? describeAllFlags() : describeChangedFlags(); }

Output printFlag(const Call& call) {
  const std::string name = call.value("flag name");
  const FlagInfo* flag = findVisibleFlag(name);
  return flag != nullptr ? flagOption(*flag) + '\n' : fmt::format("no such flag '{}'\n", name);
}

template <FlagOrigin kOrigin>
Output setFlag(const Call& call) {
  const std::string refusal = changeFlag(call.value("flag name"), call.value("string value"), kOrigin);
  return refusal.empty() ? Answer() : Answer::failure(refusal + '\n');
}

Output serializeProperties(const Call& call, std::string_view method) {
  const Value stored = SIPHON_TRY(callStatic(*call.thread, "jdk/internal/vm/VMSupport", method, "()[B"));
  const auto* bytes = static_cast<const Array*>(stored.asObject());
  return std::string(bytes->data<char>(), bytes->length());
}

Output systemProperties(const Call& call) { return serializeProperties(call, "serializePropertiesToByteArray"); }
Output agentProperties(const Call& call) { return serializeProperties(call, "serializeAgentPropertiesToByteArray"); }

// Agents.

constexpr auto kAgentParameters =
    [](auto... names) { return std::array{setting(names, "The com.sun.management property of this name")...}; }(
        "config.file", "jmxremote.host", "jmxremote.port", "jmxremote.rmi.port", "jmxremote.ssl",
        "jmxremote.registry.ssl", "jmxremote.authenticate", "jmxremote.password.file", "jmxremote.access.file",
        "jmxremote.login.config", "jmxremote.ssl.enabled.cipher.suites", "jmxremote.ssl.enabled.protocols",
        "jmxremote.ssl.need.client.auth", "jmxremote.ssl.config.file", "jmxremote.autodiscovery", "jdp.port",
        "jdp.address", "jdp.source_addr", "jdp.ttl", "jdp.pause", "jdp.name");

Output startRemoteAgent(const Call& call) {
  std::string settings;
  for (const auto& [name, value] : call.values) {
    settings += fmt::format("{}{}{}={}", settings.empty() ? "" : ",", management_agent::kPropertyPrefix, name, value);
  }
  SIPHON_TRY(management_agent::startRemote(*call.thread, settings));
  return "";
}

Output refuseAgent(const Call& /*call*/) {
  return Answer::failure("Siphon cannot load agents, since it has no JVM Tool Interface\n");
}

// The VM.

constexpr Parameter kUptimeParameters[] = {option("-date", "Put the date and time before it")};
constexpr Parameter kHelpParameters[] = {optionalArgument("command name", "The command to describe"),
                                         option("-all", "Give a line of help for each command")};

Output uptime(const Call& call) { return describeUptime(call.isOn("-date")); }

std::string describeVm() {
  return fmt::format("{}\n{}\nUptime: {}\nFlags: {}\nHeap:\n{}\n{}", describeVersion(), describeCommandLine(),
                     describeUptime(false), describeChangedFlags(), describeHeap(), describeCodeCache());
}

Output help(const Call& call) {
  if (const std::string name = call.value("command name"); !name.empty()) {
    const Command* command = findCommand(jcmdCommands(), name);
    return command != nullptr ? describeCommand(*command)
                              : fmt::format("Help unavailable : '{}' : No such command\n", name);
  }
  std::string text = "The following commands are available:\n";
  for (const Command& command : jcmdCommands()) {
    text +=
        call.isOn("-all") ? fmt::format("{}\n\t{}\n", command.name, command.help) : fmt::format("{}\n", command.name);
  }
  return text + "\nFor more information about a specific command use 'help <command>'.\n";
}

// clang-format off
constexpr Command kJcmdCommands[] = {
    {"Compiler.codecache", kNothing, simply<describeCodeCache>, "Print the size and use of the code cache."},
    {"GC.class_histogram", kHeap, classHistogram, "Count objects by class.", kHistogramParameters},
    {"GC.finalizer_info", kJava, simply<describeFinalizerQueue>, "Count the objects that await their finalizers."},
    {"GC.heap_dump", kHeap, heapDump, "Write the heap to a file in the HPROF format.", kDumpParameters,
     Right::kAttachOnly},
    {"GC.heap_info", kNothing, simply<describeHeap>, "Print the size and use of each space."},
    {"GC.run", kHeap, simply<collect>, "Run a full collection."},
    {"GC.run_finalization", kJava, simply<runFinalization>, "Call java.lang.System.runFinalization()."},
    {"ManagementAgent.start", kJava, startRemoteAgent, "Start the remote JMX agent.", kAgentParameters,
     Right::kAttachOnly},
    {"ManagementAgent.start_local", kJava, simply<management_agent::startLocal>, "Start the local JMX agent.", {},
     Right::kAttachOnly},
    {"ManagementAgent.status", kJava, simply<management_agent::describeStatus>, "Print the state of the JMX agent.", {},
     Right::kAttachOnly},
    {"ManagementAgent.stop", kJava, simply<management_agent::stopRemote>, "Stop the remote JMX agent.", {},
     Right::kAttachOnly},
    {"System.trim_native_heap", kNothing, simply<trimNativeHeap>, "Give free memory of the C heap to the system.", {},
     Right::kControl},
    {"Thread.print", kHeap, threadDump, "Print all threads with their stacks and locks.", kThreadParameters},
    {"VM.classloader_stats", kHeap, simply<describeLoaderStatistics>, "Print the classes and metadata of each loader."},
    {"VM.classloaders", kHeap, simply<describeLoaderTree>, "Print the class loaders as a tree."},
    {"VM.command_line", kNothing, simply<describeCommandLine>, "Print the command line that started the VM."},
    {"VM.dynlibs", kNothing, simply<describeMappings>, "Print the libraries and other mappings of the process."},
    {"VM.flags", kNothing, listFlags, "Print the flags that were set or chosen.", kFlagListParameters},
    {"VM.info", kNothing, simply<describeVm>, "Print the version, options and memory of the VM."},
    {"VM.metaspace", kNothing, simply<describeMetaspace>, "Print the use and limits of Metaspace.",
     kMetaspaceParameters},
    {"VM.set_flag", kNothing, setFlag<FlagOrigin::kManagement>, "Change a flag.", kFlagParameters, Right::kControl},
    {"VM.stringtable", kNothing, simply<describeStringTable>, "Print the number and size of the interned strings."},
    {"VM.system_properties", kJava, systemProperties, "Print the system properties.", {}, Right::kReadProperties},
    {"VM.uptime", kNothing, uptime, "Print the time since the VM started.", kUptimeParameters},
    {"VM.version", kNothing, simply<describeVersion>, "Print the versions of the VM and the class library."},
    {"help", kNothing, help, "List the commands, or describe one.", kHelpParameters},
};
// clang-format on

constexpr Command kOperations[] = {
    {attach::kHeapSummaryCommand.data(), kNothing, simply<encodeHeapSummary>},
    {"agentProperties", kJava, agentProperties},
    {"datadump", kHeap, simply<dataDump>},
    {"dumpheap", kHeap, heapDumpOperation, "", kDumpOperationParameters},
    {"inspectheap", kHeap, inspectHeap, "", kInspectParameters},
    {"load", kNothing, refuseAgent},
    {"printflag", kNothing, printFlag, "", kFlagParameters},
    {"properties", kJava, systemProperties},
    {"setflag", kNothing, setFlag<FlagOrigin::kAttach>, "", kFlagParameters},
    {"threaddump", kHeap, threadDump, "", kThreadOperationParameters},
};

}  // namespace

std::span<const Command> jcmdCommands() { return kJcmdCommands; }

std::span<const Command> attachOperations() { return kOperations; }

}  // namespace siphon::commands
