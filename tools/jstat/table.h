#pragma once

#include <optional>
#include <string>

#include "tools/common/counter_source.h"
#include "tools/common/json.h"
#include "tools/jstat/columns.h"

namespace siphon::tools {

/// One report as lines of text, in the stock tool's bytes, or as JSON.
class Table {
 public:
  Table(const Report& report, bool asJdk8, bool withTimestamp)
      : report_(report), asJdk8_(asJdk8), withTimestamp_(withTimestamp) {}

  std::string header() const;
  /// `pid` is that of a live VM, and nothing for a saved file.
  std::string row(const Sample& sample, std::optional<pid_t> pid) const;
  Json json(const Sample& sample, std::optional<pid_t> pid) const;

 private:
  /// 0 for a column that is left out.
  size_t widthOf(const Cell& cell) const;
  /// In bytes, seconds or percent; NaN if it is unknown.
  double valueOf(const Column& column, const Sample& sample) const;

  const Report& report_;
  bool asJdk8_;
  bool withTimestamp_;
};

}  // namespace siphon::tools
