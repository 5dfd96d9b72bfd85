#include "tools/jstat/table.h"

#include <cmath>

#include "tools/common/deadline.h"
#include "tools/common/heap_counters.h"
#include "tools/common/output.h"
#include "tools/common/text.h"

namespace siphon::tools {
namespace {

using Kind = Column::Kind;

constexpr size_t kTimestampWidth = 15;

double numberOf(const Sample& sample, Counter counter, double ifMissing = NAN) {
  std::optional<int64_t> value = sample.number(counter);
  return value ? static_cast<double>(*value) : ifMissing;
}

double uptimeOf(const Sample& sample, bool isLive) {
  double seconds = numberOf(sample, Counter::kTicks) / numberOf(sample, Counter::kTickFrequency);
  if (!std::isnan(seconds) || !isLive) return seconds;
  return std::round(secondsOn(CLOCK_REALTIME) * 1000 - numberOf(sample, Counter::kStartMillis)) / 1000;  // JDK 25
}

std::string numberText(double value, int decimals) {
  return std::isfinite(value) ? fmt::format("{:.{}f}", value, decimals) : "-";
}

int decimalsOf(const Column& column) {
  return column.kind == Kind::kTime      ? column.timeDecimals
         : column.kind == Kind::kPercent ? 2
         : column.kind == Kind::kSize    ? 1
                                         : 0;
}

}  // namespace

size_t Table::widthOf(const Cell& cell) const {
  size_t width = asJdk8_ ? cell.jdk8Width : cell.column->width;
  return width == 0 ? 0 : std::max(width, cell.column->header.size());
}

double Table::valueOf(const Column& column, const Sample& sample) const {
  if (column.kind == Kind::kPercent) {
    double capacity = numberOf(sample, column.counters[0]);
    return (1 - (capacity - numberOf(sample, column.counters[1])) / capacity) * 100;  // Rounds as the stock tool does.
  }
  bool isTotalTime = column.kind == Kind::kTime && column.counters.size() > 1;
  double sum = 0;
  for (Counter counter : column.counters) {
    if (!(isTotalTime && asJdk8_ && counter == Counter::kConcurrentGcTime))
      sum += numberOf(sample, counter, isTotalTime ? 0 : NAN);
  }
  return column.kind == Kind::kTime ? sum / numberOf(sample, Counter::kTickFrequency) : sum;
}

std::string Table::header() const {
  std::vector<std::string> cells;
  if (withTimestamp_) cells.push_back(fmt::format("{:<{}}", "Timestamp", kTimestampWidth));
  for (const Cell& cell : report_.cells) {
    size_t width = widthOf(cell);
    if (width == 0) continue;
    bool isLeft = cell.quirk == Cell::Quirk::kLeftHeader || cell.column->kind == Kind::kText;
    cells.push_back(isLeft ? fmt::format("{:<{}}", cell.column->header, width)
                           : fmt::format("{:^{}}", cell.column->header, width));
  }
  return join(cells, " ") + '\n';
}

std::string Table::row(const Sample& sample, std::optional<pid_t> pid) const {
  std::vector<std::string> cells;
  if (withTimestamp_) {
    cells.push_back(fmt::format("{:>{}}", numberText(uptimeOf(sample, pid.has_value()), 1), kTimestampWidth));
  }
  for (const Cell& cell : report_.cells) {
    const Column& column = *cell.column;
    size_t width = widthOf(cell);
    if (width == 0) continue;
    if (column.kind == Kind::kText) {
      cells.push_back(fmt::format("{:<{}}", oneLine(sample.text(column.counters[0]).value_or("-")), width));
    } else {
      std::string number =
          numberText(valueOf(column, sample) / (column.kind == Kind::kSize ? 1024 : 1), decimalsOf(column));
      bool isCentred = asJdk8_ && cell.quirk == Cell::Quirk::kCentredInJdk8;
      cells.push_back(isCentred ? fmt::format("{:^{}}", number, width) : fmt::format("{:>{}}", number, width));
    }
  }
  return join(cells, " ") + '\n';
}

Json Table::json(const Sample& sample, std::optional<pid_t> pid) const {
  constexpr double kExactLimit = 0x1p53;
  Json json = Json::object().set("pid", pid).set("uptime", uptimeOf(sample, pid.has_value()));
  if (report_.option.starts_with("-gc")) json.set("heap", HeapTotals::of(sample).json());
  for (const Cell& cell : report_.cells) {
    const Column& column = *cell.column;
    if (column.kind == Kind::kText) {
      json.set(column.jsonKey, sample.text(column.counters[0]));
    } else {
      double value = valueOf(column, sample);
      bool isWhole = (column.kind == Kind::kCount || column.kind == Kind::kSize) && std::abs(value) < kExactLimit;
      json.set(column.jsonKey, isWhole ? Json(static_cast<int64_t>(value)) : Json(value));
    }
  }
  return json;
}

}  // namespace siphon::tools
