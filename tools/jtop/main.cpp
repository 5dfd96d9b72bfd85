#include <unistd.h>

#include <algorithm>

#include "tools/common/command_line.h"
#include "tools/common/deadline.h"
#include "tools/common/output.h"
#include "tools/common/text.h"
#include "tools/jtop/exports.h"
#include "tools/jtop/terminal.h"

namespace siphon::tools::jtop {
namespace {

/// The live display: the list, or the graphs of one VM.
class Display {
 public:
  Display(Watcher& watcher, std::shared_ptr<WatchedVm> opened) : watcher_(watcher), opened_(std::move(opened)) {}

  void run() {
    for (Key key = Key::kRedraw; key != Key::kQuit; key = terminal_.awaitKey(watcher_.secondsToWait())) {
      handle(key);
      bool isRefreshed = watcher_.secondsToWait() == 0 && watcher_.tick();
      if (isRefreshed || key != Key::kNone) draw();
    }
  }

 private:
  /// The selected VM, or if that has ended its neighbour. The end only if there is none.
  Vms::const_iterator selection() const {
    const Vms& vms = watcher_.vms();
    auto found = vms.lower_bound(selectedPid_);
    return found == vms.end() && !vms.empty() ? std::prev(found) : found;
  }

  void handle(Key key) {
    constexpr double kMostSecondsPerColumn = 8;
    const Vms& vms = watcher_.vms();
    if (opened_) {
      if (key == Key::kUp) scroll_--;
      if (key == Key::kDown) scroll_++;
      if (key == Key::kZoomIn) secondsPerColumn_ = std::max(secondsPerColumn_ / 2, kSampleSeconds);
      if (key == Key::kZoomOut) secondsPerColumn_ = std::min(secondsPerColumn_ * 2, kMostSecondsPerColumn);
      if (key == Key::kBack) {
        selectedPid_ = std::exchange(opened_, nullptr)->pid();
        watcher_.watchAll();
      }
    } else if (auto selected = selection(); selected != vms.end()) {
      if (key == Key::kUp && selected != vms.begin()) --selected;
      if (key == Key::kDown && std::next(selected) != vms.end()) ++selected;
      if (key == Key::kOpen) opened_ = selected->second;
      selectedPid_ = selected->first;
      scroll_ = 0;
    }
  }

  Page list(const Canvas& canvas) const {
    Page page = listPage(watcher_.vms(), canvas.width);
    if (watcher_.vms().empty()) {
      page.push_back({"No Java VM is running."});
      return page;
    }
    int row = 1 + static_cast<int>(std::distance(watcher_.vms().begin(), selection()));
    page[row].style = Style::kBar;
    page.erase(page.begin() + 1, page.begin() + std::clamp(row + 2 - canvas.height, 1, row));  // The heading stays.
    return page;
  }

  Page graphs(const Canvas& canvas) {
    Page page = vmPage(*opened_, canvas, secondsPerColumn_);
    scroll_ = std::clamp(scroll_, 0, std::max(static_cast<int>(page.size()) - canvas.height, 0));
    page.erase(page.begin(), page.begin() + scroll_);
    return page;
  }

  std::string footer() const {
    if (!opened_) return "q quit  Enter graphs  Up/Down select";
    std::string state = opened_->hasEnded() ? "The VM has ended.  " : "";
    return fmt::format("{}q quit  Esc list  +/- zoom  {}, up {}", state,
                       oneLine(opened_->counterText(Counter::kVmName).value_or("VM")), durationText(opened_->uptime()));
  }

  void draw() {
    Canvas canvas = terminal_.canvas();
    canvas.height = std::max(canvas.height - 1, 1);
    Page page = opened_ ? graphs(canvas) : list(canvas);
    page.resize(canvas.height);
    page.push_back({footer(), Style::kBar});
    terminal_.show(page);
  }

  Terminal terminal_;
  Watcher& watcher_;
  std::shared_ptr<WatchedVm> opened_;  ///< Stays on the screen after it has ended.
  pid_t selectedPid_ = 0;
  int scroll_ = 0;
  double secondsPerColumn_ = kSampleSeconds;
};

int secondsToWatch(const Arguments& arguments) {
  std::string text = arguments.value("--for").value_or("1");
  int seconds = parseInteger<int>(text).value_or(-1);
  if (seconds < 0) failUsage("the value '{}' of --for is not a whole number of seconds", text);
  return seconds;
}

void print(const Vms& vms, const Arguments& arguments) {
  constexpr int kWidth = 120;
  if (arguments.has("--json")) return writeOut(jsonText(vms));
  if (arguments.has("--prometheus")) return writeOut(prometheusText(vms));
  for (const Line& line : listPage(vms, kWidth)) writeOut(line.text + '\n');
}

int run(const Arguments& arguments) {
  if (arguments.operands.size() > 1) failUsage("too many arguments");
  int seconds = secondsToWatch(arguments);
  Watcher watcher;
  std::shared_ptr<WatchedVm> only;
  if (arguments.operands.empty()) {
    watcher.watchAll();
  } else {
    Jvm jvm = Jvm::find(arguments.operands.front());
    jvm.requireCounters();
    watcher.watch(std::move(jvm));
    only = watcher.vms().begin()->second;
  }
  if (!arguments.mode && !arguments.has("--for") && isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0) {
    Display(watcher, only).run();
    return 0;
  }

  while (seconds > 0 && !watcher.vms().empty()) {
    timespec wait = toTimespec(watcher.secondsToWait());
    nanosleep(&wait, nullptr);
    if (watcher.tick()) seconds--;
  }
  // What was seen of a VM that died may be just what explains it.
  print(only ? Vms{{only->pid(), only}} : watcher.vms(), arguments);
  if (only && only->hasEnded()) fail("VM {} ended while it was watched; these are its last figures", only->pid());
  return 0;
}

}  // namespace
}  // namespace siphon::tools::jtop

namespace siphon::tools {

Command toolCommand() {
  Option json = kJsonOption;
  json.isMode = true;
  return {
      .name = "jtop",
      .run = jtop::run,
      .summary = "watch the heaps of the running Java VMs, and say what is wrong with them",
      .usage = {"[<pid | main class>]", "--once | --json | --prometheus [--for <seconds>] [<pid | main class>]"},
      .description =
          "Shows a live list of the VMs, or graphs of one VM's spaces and collections, with findings in plain\n"
          "words. It reads the counters, and never attaches to a VM or pauses it.\n\n"
          "Keys: Up and Down select or scroll, Enter opens the graphs, Esc returns to the list, + and - zoom in\n"
          "time, q quits. Without a terminal it acts as with --once.",
      .options = {{.spellings = "--once", .help = "Print a plain table and the findings", .isMode = true},
                  json,
                  {.spellings = "--prometheus", .help = "Print Prometheus's text exposition format", .isMode = true},
                  {.spellings = "--for",
                   .value = "<seconds>",
                   .help = "Watch this long before printing: 1 by default, while findings need 10 or more"}},
  };
}

}  // namespace siphon::tools
