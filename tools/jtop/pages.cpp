#include "tools/jtop/pages.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tools/common/output.h"
#include "tools/common/text.h"

namespace siphon::tools::jtop {
namespace {

std::string sizeCell(std::optional<double> bytes) { return bytes ? sizeText(*bytes) : "-"; }
std::string percentCell(std::optional<double> share) { return share ? fmt::format("{:.1f}%", *share * 100) : "-"; }

struct Column {
  std::string_view title;
  int leastPageWidth;
  std::string (*cell)(const Overview&);
};

constexpr Column kColumns[] = {
    {"HEAP", 0, [](const Overview& vm) { return sizeCell(vm.heap.used); }},
    {"MAX", 42, [](const Overview& vm) { return sizeCell(vm.heap.max); }},
    {"GC", 34, [](const Overview& vm) { return percentCell(vm.pausedShare); }},
    {"ALLOC/s", 58, [](const Overview& vm) { return sizeCell(vm.allocationRate); }},
    {"THREADS", 76, [](const Overview& vm) { return std::to_string(vm.usage.threads); }},
    {"CPU", 50, [](const Overview& vm) { return percentCell(vm.cpuCores); }},
    {"RSS", 66, [](const Overview& vm) { return sizeCell(vm.usage.residentBytes); }},
};

template <typename Cell>
std::string row(std::string_view pid, int width, Cell cell, std::string_view name) {
  std::string text = fmt::format("{:>7}", pid);
  for (const Column& column : kColumns) {
    if (width >= column.leastPageWidth) text += fmt::format(" {:>7}", cell(column));
  }
  return fmt::format("{}  {}", text, name);
}

Line headingRow(int width) {
  return {row("PID", width, [](const Column& column) { return column.title; }, "NAME"), Style::kHeading};
}

Line vmRow(const WatchedVm& vm, int width) {
  std::string name = oneLine(vm.name());
  if (vm.history().empty()) name += " (no counters)";
  if (vm.isStopped()) name += " (stopped)";
  for (const Finding& finding : vm.overview().findings) name += fmt::format(" !{}", finding.id);
  return {row(
              std::to_string(vm.pid()), width, [&](const Column& column) { return column.cell(vm.overview()); }, name),
          vm.overview().findings.empty() ? Style::kPlain : Style::kWarning};
}

/// Lines after the first are indented.
void addWrapped(Page& page, std::string_view indent, std::string_view text, int width, Style style = Style::kPlain) {
  page.push_back({std::string(indent), style});
  std::string_view gap;
  for (std::string_view word : words(text)) {
    if (!gap.empty() && std::ssize(page.back().text) + 1 + std::ssize(word) > width) {
      page.push_back({"  " + std::string(word), style});
    } else {
      page.back().text.append(std::exchange(gap, " ")).append(word);
    }
  }
}

void addFindings(Page& page, const WatchedVm& vm, std::string_view prefix, int width) {
  for (const Finding& finding : vm.overview().findings) {
    addWrapped(page, "! ", fmt::format("{}{}", prefix, finding.title), width, Style::kWarning);
    addWrapped(page, "  ", finding.evidence, width);
    addWrapped(page, "  ", finding.advice, width);
  }
}

/// Graphs over time, with the latest reading at the right edge and labels at the left.
class Chart {
 public:
  Chart(const History& history, const Canvas& canvas, double secondsPerColumn)
      : history_(history),
        hasBlocks_(canvas.hasBlocks),
        labelWidth_(canvas.width < 50 ? 9 : 15),
        columns_(std::max(canvas.width - labelWidth_ - 1, 1)),
        secondsPerColumn_(secondsPerColumn) {}

  void addGraph(Page& page, const Pool& pool, int rows, Style style) const;
  void addCollectionMarks(Page& page) const;
  void addTimeAxis(Page& page) const;

 private:
  /// Negative for what has left the page.
  int columnOf(double uptime) const {
    return columns_ - 1 -
           static_cast<int>((history_.latest().uptime - uptime + kSampleSeconds / 2) / secondsPerColumn_);
  }
  std::string label(std::string_view name, std::string_view value) const {
    int room = labelWidth_ - static_cast<int>(value.size());
    return fmt::format("{:<{}}{}{}", name.substr(0, std::max(room - 1, 0)), std::max(room, 1), value,
                       hasBlocks_ ? "│" : "|");
  }

  const History& history_;
  bool hasBlocks_;
  int labelWidth_;
  int columns_;
  double secondsPerColumn_;
};

void Chart::addGraph(Page& page, const Pool& pool, int rows, Style style) const {
  constexpr int kLevels = 8;
  constexpr std::string_view kBlocks[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  constexpr std::string_view kAscii[] = {" ", "_", "_", ".", ".", ":", ":", "#", "#"};
  std::vector<std::optional<uint64_t>> peaks(columns_);
  uint64_t top = 1;
  for (auto reading = history_.readings().rbegin(); reading != history_.readings().rend(); ++reading) {
    int column = columnOf(reading->uptime);
    if (column < 0) break;
    Space space = (*reading.*pool.space).value_or(Space{});
    peaks[column] = std::max(peaks[column].value_or(0), space.used);
    top = std::max({top, space.used, space.capacity});
  }
  for (int column = 1; column < columns_; column++) {
    if (!peaks[column]) peaks[column] = peaks[column - 1];  // A sample came late.
  }

  const Reading& latest = history_.latest();
  bool isWholeHeap = pool.space == &Reading::old && !latest.eden;
  std::string_view title = isWholeHeap ? "Heap" : pool.key == "eden" && !latest.survivors ? "Young" : pool.title;
  for (int row = 0; row < rows; row++) {
    std::string text = row == 0   ? label(title, sizeText((latest.*pool.space)->used))
                       : row == 1 ? label("", "of " + sizeText(top))
                                  : label("", "");
    for (std::optional<uint64_t> peak : peaks) {
      auto height = static_cast<int>(
          std::ceil(static_cast<double>(peak.value_or(0)) / static_cast<double>(top) * rows * kLevels));
      int level = std::clamp(height - (rows - 1 - row) * kLevels, 0, kLevels);
      text += hasBlocks_ ? kBlocks[level] : kAscii[level];
    }
    page.push_back({std::move(text), style});
  }
}

void Chart::addCollectionMarks(Page& page) const {
  std::string marks(columns_, ' ');
  for (const Collections& collections : history_.collections()) {
    int column = columnOf(collections.uptime);
    if (column < 0 || marks[column] == 'F') continue;
    marks[column] = collections.counts.full > 0                                 ? 'F'
                    : collections.counts.concurrent > 0 || marks[column] == 'c' ? 'c'
                                                                                : 'y';
  }
  page.push_back({label("GC", "") + marks});
}

void Chart::addTimeAxis(Page& page) const {
  std::string start = "-" + durationText(columns_ * secondsPerColumn_);
  page.push_back({fmt::format("{:{}}{}{:>{}}", "", labelWidth_ + 1, start, "now",
                              std::max(columns_ - static_cast<int>(start.size()), 1))});
}

std::string countsText(const GcCounts& counts) {
  std::vector<std::string> parts;
  if (counts.young > 0) parts.push_back(fmt::format("{} young", counts.young));
  if (counts.full > 0) parts.push_back(fmt::format("{} full", counts.full));
  if (counts.concurrent > 0) parts.push_back(fmt::format("{} concurrent steps", counts.concurrent));
  return parts.empty() ? "none" : join(parts, ", ");
}

Page collectionLines(const History& history, const Canvas& canvas) {
  Page page;
  const Reading& latest = history.latest();
  if (latest.promoted) {
    std::vector<std::string> parts;
    for (size_t i = 0; i < std::size(kPromotionRules); i++) {
      parts.push_back(fmt::format("{} {}", kPromotionRules[i].words, sizeText((*latest.promoted)[i])));
    }
    addWrapped(page, "", "Promoted: " + join(parts, ", "), canvas.width);
  }
  addWrapped(page, "",
             fmt::format("Collections: {}; paused {:.2f}s in all", countsText(latest.counts), latest.pausedSeconds),
             canvas.width, Style::kHeading);
  auto collections = history.collections().rbegin();
  for (int row = 0; row < canvas.height / 10; row++) {
    page.emplace_back();
    if (collections == history.collections().rend()) continue;
    page.back().text =
        fmt::format("{:>7} {:>8.2f}ms {:>5} -> {:<5} {} ({})", durationText(collections->uptime),
                    collections->pausedSeconds * 1000, sizeText(collections->heapBefore),
                    sizeText(collections->heapAfter), countsText(collections->counts), oneLine(collections->cause));
    ++collections;
  }
  return page;
}

}  // namespace

Page listPage(const Vms& vms, int width) {
  Page page{headingRow(width)};
  for (const auto& [pid, vm] : vms) page.push_back(vmRow(*vm, width));
  for (const auto& [pid, vm] : vms) {
    if (!vm->overview().findings.empty()) page.emplace_back();
    addFindings(page, *vm, fmt::format("{}: ", pid), width);
  }
  return page;
}

Page vmPage(const WatchedVm& vm, const Canvas& canvas, double secondsPerColumn) {
  const History& history = vm.history();
  Page page{headingRow(canvas.width), vmRow(vm, canvas.width)};
  if (history.empty()) {
    addWrapped(page, "", fmt::format("This VM shares no counters; jstat -gc {} says why.", vm.pid()), canvas.width);
    return page;
  }
  addFindings(page, vm, "", canvas.width);
  if (vm.overview().findings.empty())
    page.push_back({fmt::format("No findings in {}.", durationText(history.watchedSeconds()))});

  Page below = collectionLines(history, canvas);
  std::vector<Pool> pools(std::begin(kPools), std::end(kPools));
  std::erase_if(pools, [&](const Pool& pool) { return !(history.latest().*pool.space); });
  constexpr int kRowsUnderGraphs = 2;
  int spare = canvas.height - static_cast<int>(page.size() + below.size()) - kRowsUnderGraphs;
  int count = static_cast<int>(pools.size());
  Chart chart(history, canvas, secondsPerColumn);
  for (int i = 0; i < count; i++) {
    int rows = std::max(spare / count + (i == 0 ? spare % count : 0), 1);
    chart.addGraph(page, pools[i], rows, i % 2 == 0 ? Style::kGraph : Style::kOtherGraph);
  }
  chart.addCollectionMarks(page);
  chart.addTimeAxis(page);
  page.insert(page.end(), below.begin(), below.end());
  return page;
}

}  // namespace siphon::tools::jtop
