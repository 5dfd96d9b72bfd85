// One function for each thing that jmap does.
#pragma once

#include "tools/common/command_line.h"

namespace siphon::tools {

void showHeap(const Arguments& arguments);
void showHistogram(const Arguments& arguments);
void dumpHeap(const Arguments& arguments);

}  // namespace siphon::tools
