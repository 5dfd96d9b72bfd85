#pragma once

#include <string>

#include "tools/common/json.h"
#include "tools/jmap/heap_report.h"

namespace siphon::tools {

/// The layout of JDK 8's jmap -heap, and for later collectors that of JDK 17's jhsdb.
std::string heapText(const HeapReport& report);
Json heapJson(const HeapReport& report, bool isFromCountersAlone);

}  // namespace siphon::tools
