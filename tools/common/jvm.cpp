#include "tools/common/jvm.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "tools/common/deadline.h"
#include "tools/common/error.h"
#include "tools/common/text.h"

namespace siphon::tools {
namespace {

constexpr double kStartingSeconds = 1;  // By this age a launcher has loaded its VM, and the VM has made its file.
constexpr double kReadySeconds = 5;     // As long as the stock tools wait for the counters to be complete.

bool isOurs(const Process& process) { return geteuid() == 0 || geteuid() == process.status().uid; }

/// A VM that runs a stock tool maps the files of others too, but only to read them.
bool isOwnCounterFile(const Process::Mapping& mapping, pid_t innerPid) {
  if (mapping.permissions != "rw-s") return false;
  auto [user, name] = splitOnce(after(mapping.path, fmt::format("/{}", perfdata::kFolderPrefix)), '/');
  return parseInteger<pid_t>(name) == innerPid;
}

bool isRemote(std::string_view operand) {
  return contains(operand, "://") || (contains(operand, ":") && parseInteger<uint16_t>(lastPart(operand, ':'))) ||
         (contains(operand, "@") && parseInteger<pid_t>(splitOnce(operand, '@').first));
}

}  // namespace

void requireOwnership(const Process& process) {
  if (isOurs(process)) return;
  std::string owner = process.ownerName();
  fail("process {0} belongs to user {1}; run: sudo -u {2} {3} ...", process.pid(), owner,
       owner.starts_with('#') ? fmt::format("'{}'", owner) : owner, program_invocation_short_name);
}

void refuseRemote(std::string_view operand) {
  fail("cannot reach '{}': remote hosts are not supported; run the tool on that host, for example through ssh",
       operand);
}

Jvm Jvm::find(std::string_view operand) {
  if (operand.empty()) failUsage("the pid is empty");
  if (isRemote(operand)) refuseRemote(operand);
  if (operand.find_first_not_of("0123456789") != operand.npos) return findByName(operand);
  std::optional<pid_t> pid = parseInteger<pid_t>(operand);
  std::optional<Process> process = pid ? Process::open(*pid) : std::nullopt;
  if (!process) fail("there is no process {}; jps lists the running VMs", operand);
  requireOwnership(*process);
  return Jvm(std::move(*process));
}

void Jvm::requireVm() {
  if (!isVm()) inspect();
  const std::string& name = process_.status().name;
  if (!isVm() && name == "java") {
    for (Deadline starting(kStartingSeconds - process_.ageSeconds()); !isVm() && starting.pause();) inspect();
  }
  if (isVm()) return;
  if (isHidden_) {
    fail(
        "process {} ({}) has no counter file, and the kernel hides whether it is a Java VM; run the tool as root with "
        "CAP_SYS_PTRACE",
        pid(), name);
  }
  fail("process {} ({}) is not a Java VM; jps lists the running VMs", pid(), name);
}

Jvm Jvm::findByName(std::string_view name) {
  std::vector<Jvm> exact;
  std::vector<Jvm> partial;
  forEach([&](Jvm& jvm) {
    LaunchLine line = jvm.launchLine();
    if (line.mainClass() == name || line.shortName() == name) {
      exact.push_back(std::move(jvm));
    } else if (contains(line.mainClass(), name)) {
      partial.push_back(std::move(jvm));
    }
  });
  std::vector<Jvm>& matches = exact.empty() ? partial : exact;
  if (matches.size() == 1) return std::move(matches.front());
  if (matches.empty()) fail("no running VM has a main class or jar that matches '{}'; jps -l lists them", name);
  std::vector<std::string> pids(matches.size());
  std::transform(matches.begin(), matches.end(), pids.begin(),
                 [](const Jvm& jvm) { return std::to_string(jvm.pid()); });
  fail("{} VMs match '{}'; give one of their pids: {}", matches.size(), name, join(pids, " "));
}

std::optional<Jvm> Jvm::ofPid(pid_t pid) {
  std::optional<Process> process = Process::open(pid);
  if (!process || !isOurs(*process)) return std::nullopt;
  Jvm jvm(std::move(*process));
  jvm.inspect();
  return jvm.isVm() ? std::optional(std::move(jvm)) : std::nullopt;
}

void Jvm::forEach(const std::function<void(Jvm&)>& visit) {
  for (pid_t pid : Process::listThreaded()) {
    if (std::optional<Jvm> jvm = ofPid(pid)) visit(*jvm);
  }
}

void Jvm::inspect() {
  std::optional<std::vector<Process::Mapping>> mappings = process_.mappings();
  isHidden_ = !mappings;
  if (isHidden_) return use(CounterSource::ofUnverifiedFile(process_));
  for (const Process::Mapping& mapping : *mappings) {
    if (mapping.path.ends_with("/libjvm.so")) isProven_ = true;
    if (isOwnCounterFile(mapping, process_.status().innerPid)) {
      mapsCounterFile_ = true;
      std::optional<CounterSource> file = CounterSource::ofMappedFile(process_, mapping);
      use(file ? std::move(file) : CounterSource::ofMemory(process_, mapping));
    }
  }
}

void Jvm::use(std::optional<CounterSource> source) {
  if (!source) return;
  std::optional<Sample> sample = source->readIfReady();
  if (!sample && sample_) return;
  sample_ = std::move(sample);
  source_ = std::move(source);
}

void Jvm::relocateCounters() { inspect(); }

const CounterSource* Jvm::findCounters() {
  requireVm();
  if (!sample_ && !std::exchange(hasSearched_, true)) {
    LaunchLine line = launchLineFromProc();
    bool hasCounters = line.booleanFlag("UsePerfData").value_or(true);
    if (hasCounters && !line.booleanFlag("PerfDisableSharedMem").value_or(false)) {
      for (Deadline starting(kStartingSeconds - process_.ageSeconds()); !source_ && starting.pause();) inspect();
    }
    for (Deadline ready(kReadySeconds); source_ && !sample_ && process_.currentStatus() && ready.pause();) inspect();
    if (hasCounters && !mapsCounterFile_) {
      use(CounterSource::ofPrivateMemory(process_, process_.mappings().value_or(std::vector<Process::Mapping>())));
    }
  }
  return sample_ ? &*source_ : nullptr;
}

const CounterSource& Jvm::requireCounters() {
  if (const CounterSource* source = findCounters()) return *source;
  if (!process_.currentStatus()) fail("VM {} has ended; jps lists the running VMs", pid());
  if (source_) fail("the counters of VM {} are damaged or still incomplete; try again once it has started", pid());
  LaunchLine line = launchLineFromProc();
  if (!line.booleanFlag("UsePerfData").value_or(true)) {
    fail("VM {} runs with -XX:-UsePerfData and keeps no counters; use jmap -heap, or restart it without that flag",
         pid());
  }
  std::string_view cause = mapsCounterFile_ ? "has lost its counter file, perhaps to a cleaner of /tmp"
                           : line.booleanFlag("PerfDisableSharedMem").value_or(false)
                               ? "runs with -XX:+PerfDisableSharedMem"
                               : "has no counter file, as under -XX:+PerfDisableSharedMem or a uid without a name";
  fail(
      "VM {} {}, and its counters cannot be read from memory; run the tool as root with CAP_SYS_PTRACE, or use jmap "
      "-heap",
      pid(), cause);
}

LaunchLine Jvm::launchLineFromProc() const {
  auto parse = process_.status().name == "java" ? LaunchLine::ofJava : LaunchLine::ofHost;
  return parse(process_.strings("cmdline"), process_.strings("environ"));
}

LaunchLine Jvm::launchLine() const {
  if (!sample_) return launchLineFromProc();
  auto whole = [this](Counter counter, std::string LaunchLine::* part) {
    std::string_view text = sample_->text(counter).value_or("Unknown");
    return text.size() < perfdata::kMaxTextLength ? std::string(text) : completed(text, launchLineFromProc().*part);
  };
  return {whole(Counter::kJavaCommand, &LaunchLine::command), whole(Counter::kVmArguments, &LaunchLine::vmArguments)};
}

}  // namespace siphon::tools
