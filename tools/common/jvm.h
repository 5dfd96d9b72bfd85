// Finding the Java VMs among the processes. Nothing here attaches to a VM or signals it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "tools/common/counter_source.h"
#include "tools/common/launch_line.h"
#include "tools/common/process.h"

namespace siphon::tools {

class Jvm {
 public:
  /// The process that an operand names: by pid, by thread id, or by a main class or jar that only one VM matches.
  /// Whether a pid is a VM is left to findCounters(), which a request to an open socket can do without.
  static Jvm find(std::string_view operand);
  /// Nothing unless the process is a VM that the user may look at. Never waits.
  static std::optional<Jvm> ofPid(pid_t pid);
  /// Every VM that the user may look at, by ascending pid.
  static void forEach(const std::function<void(Jvm&)>& visit);

  const Process& process() const { return process_; }
  pid_t pid() const { return process_.pid(); }
  /// Whether the kernel shows libjvm.so among its mappings. Counters alone are no proof of a VM.
  bool isProven() const { return isProven_; }

  /// From the counters found so far, or else from /proc.
  LaunchLine launchLine() const;
  /// The counters as they were when found. Never waits or searches.
  const std::optional<Sample>& knownSample() const { return sample_; }
  /// Also waits for a VM that is starting, and looks in its memory. Null if they are not to be had.
  /// Fails if the process is no VM.
  const CounterSource* findCounters();
  /// Fails with the reason why the counters are not to be had.
  const CounterSource& requireCounters();
  /// Looks again, for when the file has been deleted. Keeps the old source if there is no other.
  void relocateCounters();

 private:
  explicit Jvm(Process process) : process_(std::move(process)) {}

  static Jvm findByName(std::string_view name);
  bool isVm() const { return isProven_ || source_ || (isHidden_ && process_.status().name == "java"); }
  void requireVm();
  void inspect();
  void use(std::optional<CounterSource> source);
  LaunchLine launchLineFromProc() const;

  Process process_;
  bool isProven_ = false;
  bool isHidden_ = false;  ///< The kernel does not show its mappings.
  bool mapsCounterFile_ = false;
  bool hasSearched_ = false;
  std::optional<CounterSource> source_;
  std::optional<Sample> sample_;
};

/// Fails unless the user is root or owns the process.
void requireOwnership(const Process& process);
/// For an operand such as host:port.
[[noreturn]] void refuseRemote(std::string_view operand);

}  // namespace siphon::tools
