// jstat's reports: which columns each has, and how a column's value follows from the counters.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "formats/perfdata/counters.h"

namespace siphon::tools {

struct Column {
  enum class Kind {
    kCount,    ///< The sum of its counters.
    kSize,     ///< The sum of its counters, shown in KB.
    kTime,     ///< The sum of those of its counters that exist, shown in seconds.
    kPercent,  ///< The second counter's share of the first.
    kText,
  };

  std::string_view header;
  std::string_view jsonKey;
  Kind kind;
  int width;  ///< In JDK 17.
  std::vector<perfdata::Counter> counters;
  int timeDecimals = 3;
};

/// A column in its place in a report.
struct Cell {
  /// Where the stock tool departs from a centred header over right-aligned numbers.
  enum class Quirk { kNone, kLeftHeader, kCentredInJdk8 };

  const Column* column;
  int jdk8Width;  ///< 0 where JDK 8 lacks the column.
  Quirk quirk = Quirk::kNone;
};

struct Report {
  std::string_view option;
  std::string_view help;
  std::vector<Cell> cells;
  bool isStock = true;  ///< `-options` lists only these, since scripts try each one on any VM.
};

const std::vector<Report>& reports();

}  // namespace siphon::tools
