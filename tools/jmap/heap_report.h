// What jmap -heap has found out about a heap. Whatever no source gave stays empty, and is not printed.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "formats/attach/heap_summary.h"
#include "tools/common/heap_counters.h"
#include "tools/common/launch_line.h"

namespace siphon::tools {

struct HeapReport {
  struct Space {
    Bytes capacity, used;
  };

  // The sources, from the least exact to the most. Each replaces what the earlier ones gave.
  void addCounters(const Sample& sample);
  /// The flags that the VM's arguments state. It may have adjusted them.
  void addLaunchLine(const LaunchLine& line);
  /// HotSpot's replies to jcmd VM.version, VM.flags -all and GC.heap_info.
  void addVersion(std::string_view reply);
  void addFlags(std::string_view reply);
  void addHeapInfo(std::string_view reply);
  void addSummary(const attach::HeapSummary& summary);

  /// A switch is 0 or 1.
  std::optional<uint64_t> flag(std::string_view name) const;

  pid_t pid = 0;
  std::optional<std::string> vmName, vmVersion;
  Collector collector = Collector::kUnknown;
  std::map<std::string, uint64_t, std::less<>> flags;
  HeapTotals heap;
  Space eden, from, to, old;  ///< Under G1, `from` is all survivor regions.
  Bytes regionSize;
  std::optional<uint64_t> internedStrings;
  Bytes internedBytes;

 private:
  void addContiguousSpaces(std::string_view reply);
  void addG1Regions(std::string_view reply);
  void totalTheSpaces();
};

}  // namespace siphon::tools
