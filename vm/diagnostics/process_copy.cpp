#include "vm/diagnostics/process_copy.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>

#include "vm/base/flags.h"
#include "vm/base/machine.h"
#include "vm/heap/heap_snapshot.h"

namespace siphon {
namespace {

void stepAside(int keptDescriptor) {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  // A socket that the program closes must not stay open here.
  for (int descriptor = 0; descriptor < keptDescriptor; descriptor++) close(descriptor);
  closefrom(keptDescriptor + 1);
  prctl(PR_SET_NAME, "heap copy");
  // If memory runs out, this process is the one to kill.
  if (const int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC); score >= 0) dprintf(score, "1000");
}

}  // namespace

/// At worst the program rewrites all of its heap while the copy lives. A third share is for the rest of the process.
bool ProcessCopy::isAffordable() {
  return 3 * takeHeapSnapshot().capacity() <= (flags.MaxRAM != 0 ? flags.MaxRAM : physicalMemory());
}

ProcessCopy::~ProcessCopy() {
  if (result_ != nullptr) munmap(result_, sizeof *result_);
}

bool ProcessCopy::start(int descriptor, FunctionRef<int()> job) {
  void* shared = mmap(nullptr, sizeof *result_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return false;
  result_ = static_cast<int*>(shared);
  *result_ = ECANCELED;
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ != 0) return pid_ > 0;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  stepAside(descriptor);
  if (getppid() == parent) *result_ = job();
  _exit(0);
}

int ProcessCopy::finish() {
  while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) continue;
  return *result_;
}

}  // namespace siphon
