// Views of the heap snapshot. For any thread, attached or not; they stop no other.
#pragma once

#include <string>

#include "formats/attach/heap_summary.h"

namespace siphon {

/// For jmap -heap.
attach::HeapSummary summarizeHeap();
/// For jcmd GC.heap_info.
std::string describeHeap();

}  // namespace siphon
