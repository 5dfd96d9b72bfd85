// The use of each kind of memory. For any thread, attached or not; they stop no other.
#pragma once

#include <string>

#include "formats/attach/heap_summary.h"

namespace siphon {

/// For jmap -heap.
attach::HeapSummary summarizeHeap();
/// For jcmd GC.heap_info.
std::string describeHeap();
std::string describeMetaspace();
std::string describeCodeCache();
std::string describeStringTable();

}  // namespace siphon
