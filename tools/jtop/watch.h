// Following VMs as they come and go. Nothing here attaches to a VM or signals it.
#pragma once

#include <map>
#include <memory>

#include "tools/common/jvm.h"
#include "tools/jtop/findings.h"

namespace siphon::tools::jtop {

constexpr double kSampleSeconds = 0.25;
constexpr int kSamplesPerRefresh = 4;

/// What the list shows of a VM.
struct Overview {
  HeapTotals heap;
  std::optional<double> pausedShare, allocationRate, cpuCores;
  Process::Usage usage;
  std::vector<Finding> findings;
};

class WatchedVm {
 public:
  explicit WatchedVm(Jvm jvm);

  /// Reads the counters.
  void sample();
  /// Asks the kernel about the process, and judges the history.
  void refresh();

  pid_t pid() const { return jvm_.pid(); }
  const std::string& name() const { return name_; }
  std::optional<std::string_view> counterText(Counter counter) const;
  double uptime() const { return refreshedAt_; }
  bool hasEnded() const { return hasEnded_; }
  bool isStopped() const { return isStopped_; }
  /// Empty for a VM without counters.
  const History& history() const { return history_; }
  const Overview& overview() const { return overview_; }

 private:
  double currentUptime() const;
  void keepCounters();

  Jvm jvm_;
  std::string name_;
  double startSeconds_;
  double refreshedAt_ = 0;
  bool hasEnded_ = false;
  bool isStopped_ = false;
  History history_;
  Overview overview_;
};

using Vms = std::map<pid_t, std::shared_ptr<WatchedVm>>;

class Watcher {
 public:
  /// Watches only this VM, until watchAll().
  void watch(Jvm jvm);
  void watchAll();

  /// Until the next sample is due.
  double secondsToWait() const;
  /// Samples every VM. Once a second it also refreshes them, finds new ones, drops those that ended, and returns true.
  bool tick();

  const Vms& vms() const { return vms_; }

 private:
  void discover();

  Vms vms_;
  /// Reading a process's mappings is costly, so one that is no VM is looked at ever more rarely: how often it was seen.
  std::map<pid_t, unsigned> others_;
  bool watchesAll_ = false;
  double dueSeconds_ = 0;
  int samples_ = 0;
};

}  // namespace siphon::tools::jtop
