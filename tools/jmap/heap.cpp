// jmap -heap, from the counters and from commands that need no safepoint.
#include "tools/common/attach_client.h"
#include "tools/common/output.h"
#include "tools/common/text.h"
#include "tools/jmap/heap_layout.h"
#include "tools/jmap/modes.h"

namespace siphon::tools {
namespace {

/// Monitoring agents wait 10 s at most. A VM that takes longer than this is described from its counters.
constexpr double kAnswerSeconds = 4;

void askTheVm(HeapReport& report, const AttachClient& client) {
  if (!report.vmName) report.addVersion(client.askJcmd("VM.version"));
  if (report.vmName->starts_with("Siphon")) {
    auto summary = attach::decodeHeapSummary(client.ask({std::string(attach::kHeapSummaryCommand)}));
    if (!summary) fail("the heap summary of VM {} is incomplete; use the jmap that came with it", report.pid);
    report.addSummary(*summary);
  } else {
    report.addFlags(client.askJcmd("VM.flags -all"));
    report.addHeapInfo(client.askJcmd("GC.heap_info"));
  }
}

std::string_view staleFigures(const HeapReport& report, const Sample& sample) {
  if (report.collector == Collector::kZ) return "heap use is that of the last collection";
  bool hasSampler = sample.number(Counter::kTicks).has_value();  // JDK 25 has none.
  if (hasSurvivorPair(report.collector) && !hasSampler) return "eden and old use are those of the last collection";
  if (report.collector == Collector::kG1) return "eden use moves by whole regions";
  return "eden use lags by up to 50 ms";
}

std::string gaps(const HeapReport& report, const Sample& sample) {
  std::vector<std::string_view> unknown;
  for (const attach::HeapFlag& flag : attach::kHeapFlags) {
    if (!report.flag(flag.name)) unknown.push_back(flag.name);
  }
  return fmt::format("the figures are from the counters alone: {}{}{}", staleFigures(report, sample),
                     unknown.empty() ? "" : ", and these are unknown: ", join(unknown, " "));
}

}  // namespace

void showHeap(const Arguments& arguments) {
  Jvm jvm = findOnlyOperand(arguments);
  AttachClient client(jvm, arguments, kAnswerSeconds);
  bool isFromCountersAlone = arguments.has("--counters-only");
  HeapReport report;
  report.pid = jvm.pid();
  // The counters come first, because the thread that a first attach starts can bring a collection forward.
  if (isFromCountersAlone) jvm.requireCounters();
  if (jvm.findCounters() != nullptr) report.addCounters(*jvm.knownSample());

  std::string obstacle;
  try {
    if (!isFromCountersAlone) askTheVm(report, client);
  } catch (const ToolError& error) {
    if (!jvm.knownSample() || !jvm.process().currentStatus()) throw;
    obstacle = fmt::format("{}; meanwhile ", error.what());
    isFromCountersAlone = true;
  }
  if (isFromCountersAlone) report.addLaunchLine(jvm.launchLine());
  writeOut(arguments.has("--json") ? heapJson(report, isFromCountersAlone).line() : heapText(report));
  if (isFromCountersAlone) writeError(obstacle + gaps(report, *jvm.knownSample()));
}

}  // namespace siphon::tools
