#pragma once

#include <optional>
#include <string>

#include "tools/jheap/heap.h"
#include "tools/jheap/report.h"

namespace siphon::tools {

struct Question {
  size_t findings = 0;                     ///< At most so many.
  std::optional<std::string> className{};  ///< Its instances are the findings, in place of the largest retainers.
  bool wantsStrings = false;
  bool wantsTree = false;
  bool wantsBaseline = false;
  const Report* older = nullptr;  ///< With its baseline. What has grown since then makes the findings.
};

Report analyse(const Heap& heap, const Question& question, Progress& progress);

/// Writes a row for each reachable object.
void writeDominatorTable(const Heap& heap);

}  // namespace siphon::tools
