// The reader of counter files, and what jcmd, jps, jstat, jmap and jtop make of the counters.
#include "tests/fuzz/target.h"
#include "tools/common/counter_listing.h"
#include "tools/jmap/heap_layout.h"
#include "tools/jstat/table.h"
#include "tools/jtop/findings.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace siphon::tools;
  std::string error;
  const std::optional<Sample> sample = Sample::parse({data, data + size}, error);
  siphon::fuzz::require(sample.has_value() == error.empty(), "a refusal has a reason");
  if (!sample) return 0;
  for (const Sample::Entry& entry : listCounters(*sample, Counters::kAll)) assignment(entry);

  // All reports on each input would take ten times as long.
  const uint8_t choice = sample->header().minorVersion;
  const Table table(reports()[choice / 2 % reports().size()], choice % 2 != 0, true);
  table.row(*sample, 1);
  table.json(*sample, 1).line();

  const LaunchLine line{std::string(sample->text(Counter::kJavaCommand).value_or("")),
                        std::string(sample->text(Counter::kVmArguments).value_or(""))};
  siphon::fuzz::touch(line.shortName());
  siphon::fuzz::touch(line.mainArguments());
  HeapReport report;
  report.addCounters(*sample);
  report.addLaunchLine(line);
  heapText(report);
  heapJson(report, true).line();

  // The counters rise from nothing, and fall back.
  jtop::History history;
  jtop::Reading nothing;
  history.add(nothing, "");
  history.add(jtop::Reading::of(*sample, 60), "System.gc()");
  jtop::diagnose(history, 1);
  nothing.uptime = 90;
  history.add(nothing, "");
  jtop::diagnose(history, 1);
  return 0;
}
