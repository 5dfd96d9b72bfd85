#include <algorithm>

#include "tools/common/command_line.h"
#include "tools/common/counter_listing.h"
#include "tools/common/output.h"
#include "tools/common/text.h"
#include "tools/jstat/sampler.h"
#include "tools/jstat/table.h"

namespace siphon::tools {
namespace {

struct Schedule {
  double intervalSeconds = 0;
  int count = 1;  ///< 0 or less is endless.
  int rowsPerHeader = 0;
};

double parseInterval(std::string_view text) {
  size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  std::optional<int> number = parseInteger<int>(text.substr(0, digits));
  std::string_view unit = text.substr(digits);
  if (!number || !(unit.empty() || unit == "ms" || unit == "s")) {
    failUsage("the interval '{}' is not a whole number with an optional ms or s", text);
  }
  return unit == "s" ? *number : *number / 1000.0;
}

int parseCount(std::string_view what, std::string_view text) {
  int count = parseInteger<int>(text).value_or(-1);
  if (count < 0) failUsage("the {} '{}' is not a whole number", what, text);
  return count;
}

Schedule scheduleOf(const Arguments& arguments) {
  const std::vector<std::string>& operands = arguments.operands;
  Schedule schedule;
  if (operands.size() > 1) {
    schedule.intervalSeconds = parseInterval(operands[1]);
    schedule.count = operands.size() > 2 ? parseCount("count", operands[2]) : 0;
  }
  schedule.rowsPerHeader = parseCount("value of -h", arguments.value("-h").value_or("0"));
  return schedule;
}

void printRows(const Report& report, const Arguments& arguments) {
  Schedule schedule = scheduleOf(arguments);
  Table table(report, arguments.has("--jdk8"), arguments.has("-t"));
  Sampler sampler(arguments.operands.front());
  int64_t rows = 0;
  for (std::optional<Sample> sample = sampler.first(); sample; sample = sampler.next(schedule.intervalSeconds)) {
    if (arguments.has("--json")) {
      writeOut(table.json(*sample, sampler.pid()).line());
    } else {
      if (rows == 0 || (schedule.rowsPerHeader > 0 && rows % schedule.rowsPerHeader == 0)) writeOut(table.header());
      writeOut(table.row(*sample, sampler.pid()));
    }
    flushOut();
    if (++rows == schedule.count) break;
  }
}

template <size_t kCount, typename Enum>
std::string_view nameOf(Enum value, const std::string_view (&names)[kCount]) {
  size_t index = static_cast<size_t>(value) - 1;
  return index < kCount ? names[index] : "Invalid";
}

std::string details(const perfdata::EntryHeader& header) {
  return fmt::format(" {} {} Supported", nameOf(header.units, {"None", "Bytes", "Ticks", "Events", "String", "Hertz"}),
                     nameOf(header.variability, {"Constant", "Monotonic", "Variable"}));
}

void printCounters(const Arguments& arguments) {
  Sample sample = Sampler(arguments.operands.front()).first();
  if (arguments.has("--json")) {
    Json json = Json::object();
    for (const Sample::Entry& entry : listCounters(sample, Counters::kAll)) {
      json.set(entry.name, entry.header.type == perfdata::Type::kText ? Json(entry.text) : Json(entry.number));
    }
    return writeOut(json.line());
  }
  for (const Sample::Entry& entry : listCounters(sample, Counters::kSupported)) {
    writeOut(arguments.has("-list")
                 ? fmt::format("{}\n", entry.name)
                 : fmt::format("{}{}\n", assignment(entry), arguments.has("-v") ? details(entry.header) : ""));
  }
}

int run(const Arguments& arguments) {
  if (!arguments.mode) {
    if (!arguments.operands.empty()) failUsage("name a report, such as -gcutil");
    printHelp();
    return 0;
  }
  if (arguments.has("-options")) {
    for (const Report& report : reports()) {
      if (report.isStock) writeOut(fmt::format("{}\n", report.option));
    }
    return 0;
  }
  auto report =
      std::find_if(reports().begin(), reports().end(), [&](const Report& r) { return arguments.has(r.option); });
  bool isReport = report != reports().end();
  if (arguments.operands.empty()) failUsage("give a pid, a main class or file:<path>");
  if (arguments.operands.size() > (isReport ? 3 : 1)) failUsage("too many arguments");
  if (isReport) {
    printRows(*report, arguments);
  } else {
    printCounters(arguments);
  }
  return 0;
}

}  // namespace

Command toolCommand() {
  Command command{
      .name = "jstat",
      .run = run,
      .summary = "print a Java VM's heap, class and compiler statistics",
      .usage = {"-<report> [-t] [-h<lines>] [--json] <pid | main class | file:path> [<interval>[ms|s] [<count>]]",
                "-snap [-v] [--json] <pid | main class | file:path>", "-options"},
      .description =
          "Reads the VM's counters, and never attaches to it or pauses it. Without an interval it prints one\n"
          "row; without a count it goes on until the VM ends. The interval is in milliseconds by default.",
      .bundlesLetters = true,
  };
  for (const Report& report : reports()) {
    command.options.push_back({.spellings = report.option, .help = report.help, .isMode = true});
  }
  command.options.insert(
      command.options.end(),
      {{.spellings = "-options", .help = "List the reports that work on any VM", .isMode = true},
       {.spellings = "-snap", .help = "Print the java.* counters; with --json, all counters", .isMode = true},
       {.spellings = "-list", .help = "Print the names of the java.* counters", .isMode = true},
       {.spellings = "-v", .help = "With -snap, add each counter's units and variability"},
       {.spellings = "-t", .help = "Start each row with the VM's uptime in seconds"},
       {.spellings = "-h", .value = "<lines>", .help = "Repeat the header after this many rows"},
       {.spellings = "--jdk8", .help = "Use JDK 8's columns, without CGC and CGCT", .variable = "SIPHON_JSTAT_JDK8"},
       kJsonOption});
  return command;
}

}  // namespace siphon::tools
