#include "tools/common/command_line.h"
#include "tools/common/json.h"
#include "tools/common/jvm.h"
#include "tools/common/output.h"

namespace siphon::tools {
namespace {

std::optional<std::string_view> counterText(const Jvm& jvm, Counter counter) {
  return jvm.knownSample() ? jvm.knownSample()->text(counter) : std::nullopt;
}

Json describeInJson(const Jvm& jvm) {
  LaunchLine launch = jvm.launchLine();
  auto ifAny = [](std::string_view name) { return name.empty() ? Json() : Json(name); };
  return Json::object()
      .set("pid", jvm.pid())
      .set("name", ifAny(launch.shortName()))
      .set("mainClass", ifAny(launch.mainClass()))
      .set("mainArguments", launch.mainArguments())
      .set("vmArguments", launch.vmArguments)
      .set("vmFlags", counterText(jvm, Counter::kVmFlags))
      .set("vmName", counterText(jvm, Counter::kVmName))
      .set("vmVersion", counterText(jvm, Counter::kVmVersion))
      .set("uid", uint64_t{jvm.process().status().uid})
      .set("uptime", static_cast<double>(static_cast<int64_t>(jvm.process().ageSeconds() * 100)) / 100);
}

std::string describe(const Jvm& jvm, const Arguments& arguments) {
  if (arguments.has("-q")) return std::to_string(jvm.pid());
  LaunchLine launch = jvm.launchLine();
  std::string_view name = arguments.has("-l") ? launch.mainClass() : launch.shortName();
  std::string line = fmt::format("{} {}", jvm.pid(), name.empty() && !jvm.knownSample() ? "Unknown" : name);
  auto add = [&](std::string_view option, std::string_view part) {
    if (arguments.has(option) && !part.empty()) line += fmt::format(" {}", part);
  };
  add("-m", launch.command == "Unknown" ? launch.command : launch.mainArguments());
  add("-v", launch.vmArguments);
  add("-V", counterText(jvm, Counter::kVmFlags).value_or(jvm.knownSample() ? "Unknown" : ""));
  return oneLine(line);
}

int run(const Arguments& arguments) {
  if (arguments.operands.size() > 1) failUsage("too many arguments");
  if (!arguments.operands.empty()) refuseRemote(arguments.operands.front());
  if (arguments.has("--json")) {
    Json vms = Json::array();
    Jvm::forEach([&](const Jvm& jvm) { vms.append(describeInJson(jvm)); });
    writeOut(vms.line());
  } else {
    Jvm::forEach([&](const Jvm& jvm) { writeOut(describe(jvm, arguments) + '\n'); });
  }
  return 0;
}

}  // namespace

Command toolCommand() {
  return {
      .name = "jps",
      .run = run,
      .summary = "list the running Java VMs",
      .usage = {"[-q] [-mlvV]", "--json"},
      .description =
          "Lists your VMs by pid, or everyone's when run as root, with those in containers and those that have\n"
          "no counter file. It does not attach to them.",
      .options = {{.spellings = "-q", .help = "Print only the pids"},
                  {.spellings = "-m", .help = "Add the arguments of the main method"},
                  {.spellings = "-l", .help = "Print the main class with its package, or the jar with its path"},
                  {.spellings = "-v", .help = "Add the arguments of the VM"},
                  {.spellings = "-V", .help = "Add the flags from a -XX:Flags or .hotspotrc file"},
                  kJsonOption},
      .bundlesLetters = true,
      .completesVms = false,
      .helpStream = stderr,
  };
}

}  // namespace siphon::tools
