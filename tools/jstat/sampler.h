#pragma once

#include <optional>
#include <string_view>

#include "tools/common/jvm.h"

namespace siphon::tools {

/// Reads the counters of a live VM or a saved file again and again.
class Sampler {
 public:
  /// The operand is what Jvm::find takes, or a file: URL.
  explicit Sampler(std::string_view operand);

  std::optional<pid_t> pid() const { return jvm_ ? std::optional(jvm_->pid()) : std::nullopt; }

  Sample first();
  /// Waits until the next whole number of intervals after the first sample, so that rows do not drift. Returns nothing
  /// once the VM has exited or stdout has lost its reader, and fails if the VM was killed.
  std::optional<Sample> next(double intervalSeconds);

 private:
  const CounterSource& source() { return jvm_ ? jvm_->requireCounters() : *savedFile_; }
  bool hasEnded();

  std::optional<Jvm> jvm_;
  File exitEvent_;
  std::optional<CounterSource> savedFile_;
  double startSeconds_ = 0;
};

}  // namespace siphon::tools
