// What jtop shows, as lines of text. Nothing here knows of a terminal.
#pragma once

#include <string>
#include <vector>

#include "tools/jtop/watch.h"

namespace siphon::tools::jtop {

enum class Style { kPlain, kBar, kHeading, kWarning, kGraph, kOtherGraph };

struct Line {
  std::string text;
  Style style = Style::kPlain;
};

using Page = std::vector<Line>;

struct Canvas {
  int width = 0;
  int height = 0;
  bool hasBlocks = false;  ///< Whether the terminal shows Unicode's block characters.
};

/// A heading, a row for each VM, and their findings. A narrow page has fewer columns.
Page listPage(const Vms& vms, int width);
/// Longer than the canvas only if graphs of one row do not fit.
Page vmPage(const WatchedVm& vm, const Canvas& canvas, double secondsPerColumn);

}  // namespace siphon::tools::jtop
