#include "tools/jtop/watch.h"

#include <bit>

#include "tools/common/deadline.h"

namespace siphon::tools::jtop {

WatchedVm::WatchedVm(Jvm jvm)
    : jvm_(std::move(jvm)),
      name_(jvm_.launchLine().shortName()),
      startSeconds_(secondsOn(CLOCK_BOOTTIME) - jvm_.process().ageSeconds()) {
  keepCounters();
  sample();
  refresh();
}

double WatchedVm::currentUptime() const { return secondsOn(CLOCK_BOOTTIME) - startSeconds_; }

std::optional<std::string_view> WatchedVm::counterText(Counter counter) const {
  return jvm_.knownSample() ? jvm_.knownSample()->text(counter) : std::nullopt;
}

void WatchedVm::keepCounters() {
  // findCounters() would wait for a VM that is starting, and hold up the display.
  constexpr double kStartingSeconds = 10;
  if (!counterText(Counter::kJavaCommand) && currentUptime() < kStartingSeconds) {
    jvm_.relocateCounters();
    name_ = jvm_.launchLine().shortName();
    return;
  }
  const CounterSource* source = jvm_.findCounters();
  if (source != nullptr && source->isDeletedFile()) jvm_.relocateCounters();
}

void WatchedVm::sample() {
  if (!jvm_.knownSample()) return;
  if (std::optional<Sample> sample = jvm_.requireCounters().readIfReady()) {
    history_.add(Reading::of(*sample, currentUptime()), sample->text(Counter::kLastGcCause).value_or(""));
  }
}

void WatchedVm::refresh() {
  constexpr double kRateSeconds = 10;
  if (!history_.empty()) {
    overview_.heap = history_.latest().heap;
    overview_.pausedShare = history_.pausedShare(kRateSeconds);
    overview_.allocationRate = history_.allocationRate(kRateSeconds);
    overview_.findings = diagnose(history_, pid());
  }

  Process::Usage usage = jvm_.process().usage();
  std::optional<Process::Status> status = jvm_.process().currentStatus();
  hasEnded_ = !status;
  if (hasEnded_) return;
  isStopped_ = status->isStopped;
  keepCounters();

  // The kernel counts CPU time in ticks, which are too coarse for less than a sample's time.
  double elapsed = currentUptime() - refreshedAt_;
  if (refreshedAt_ > 0 && elapsed > kSampleSeconds) {
    overview_.cpuCores = (usage.cpuSeconds - overview_.usage.cpuSeconds) / elapsed;
  }
  refreshedAt_ += elapsed;
  overview_.usage = usage;
}

void Watcher::watch(Jvm jvm) {
  auto vm = std::make_shared<WatchedVm>(std::move(jvm));
  vms_.emplace(vm->pid(), vm);
  dueSeconds_ = secondsOn(CLOCK_MONOTONIC) + kSampleSeconds;
}

void Watcher::watchAll() {
  if (!std::exchange(watchesAll_, true)) discover();
}

void Watcher::discover() {
  constexpr unsigned kLongestGap = 64;
  std::map<pid_t, unsigned> others;
  for (pid_t pid : Process::listThreaded()) {
    if (vms_.contains(pid)) continue;
    unsigned seen = others_[pid] + 1;
    std::optional<Jvm> jvm = std::has_single_bit(seen) || seen % kLongestGap == 0 ? Jvm::ofPid(pid) : std::nullopt;
    if (jvm) {
      watch(std::move(*jvm));
    } else {
      others[pid] = seen;
    }
  }
  others_ = std::move(others);
}

double Watcher::secondsToWait() const { return std::max(dueSeconds_ - secondsOn(CLOCK_MONOTONIC), 0.0); }

bool Watcher::tick() {
  double now = secondsOn(CLOCK_MONOTONIC);
  dueSeconds_ = (now - dueSeconds_ < kSampleSeconds / 2 ? dueSeconds_ : now) + kSampleSeconds;
  for (auto& [pid, vm] : vms_) vm->sample();
  if (++samples_ < kSamplesPerRefresh) return false;
  samples_ = 0;
  for (auto& [pid, vm] : vms_) vm->refresh();
  if (watchesAll_) discover();
  std::erase_if(vms_, [](const auto& entry) { return entry.second->hasEnded(); });
  return true;
}

}  // namespace siphon::tools::jtop
