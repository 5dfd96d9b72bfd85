#pragma once

#include <sys/types.h>

#include "vm/base/function_ref.h"

namespace siphon {

/// A forked process that does one job on the memory as it was at the fork, while the VM goes on. The kernel copies a
/// page only when the VM writes to it. The process ends with the thread that started it.
class ProcessCopy {
 public:
  /// Whether there is memory for a second heap.
  static bool isAffordable();

  ProcessCopy() = default;
  ProcessCopy(const ProcessCopy&) = delete;
  ~ProcessCopy();

  /// `job` returns a value of errno, or 0. It has no other thread, and no open file but `descriptor`. False if the
  /// system refuses another process.
  bool start(int descriptor, FunctionRef<int()> job);
  /// Waits for the job's result; ECANCELED if the process was killed.
  int finish();

 private:
  pid_t pid_ = -1;
  /// In shared memory: an exit status is lost if the program ignores SIGCHLD.
  int* result_ = nullptr;
};

}  // namespace siphon
