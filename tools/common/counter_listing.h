// All counters by name, for jstat -snap and -list and for jcmd PerfCounter.print.
#pragma once

#include <string>
#include <vector>

#include "tools/common/counter_source.h"

namespace siphon::tools {

enum class Counters { kSupported, kAll };

/// Sorted by name. The stock reader adds the header's fields as sun.perfdata.*, and so does this.
std::vector<Sample::Entry> listCounters(const Sample& sample, Counters which);

/// `name=1` or `name="text"`.
std::string assignment(const Sample::Entry& entry);

}  // namespace siphon::tools
