#include "vm/diagnostics/out_of_memory.h"

#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>

#include "vm/diagnostics/console.h"
#include "vm/diagnostics/heap_dump/heap_dump.h"
#include "vm/diagnostics/live_flags.h"
#include "vm/diagnostics/pid_pattern.h"
#include "vm/diagnostics/user_commands.h"
#include "vm/runtime/java_thread.h"

namespace siphon {
namespace {

constexpr int kExitStatus = 3;

constinit std::atomic<bool> hasReacted = false;

std::string dumpPath(bool isCompressed) {
  std::string path = to_string(expandPid(currentValueText(*findFlag("HeapDumpPath"))));
  if (!path.empty()) {
    if (struct stat status{}; stat(path.c_str(), &status) != 0 || !S_ISDIR(status.st_mode)) return path;
    if (!path.ends_with('/')) path += '/';
  }
  return fmt::format("{}java_pid{}.hprof{}", path, getpid(), isCompressed ? ".gz" : "");
}

void dump(Thread& thread, std::string_view message) {
  const auto level = static_cast<int>(flags.HeapDumpGzipLevel);
  const HeapDumpRequest request{.path = dumpPath(level != 0), .gzipLevel = level, .keepStopped = true};
  printToConsole(thread, fmt::format("java.lang.OutOfMemoryError: {}\n{}", message, announceHeapDump(request)));
  printToConsole(thread, dumpHeap(thread, request).report);
}

void runCommands(Thread& thread, std::string_view message) {
  printToConsole(thread, fmt::format("#\n# java.lang.OutOfMemoryError: {}\n# -XX:OnOutOfMemoryError=\"{}\"\n", message,
                                     flags.OnOutOfMemoryError));
  const StateScope outside(thread, ThreadState::kInNative);
  runUserCommands(flags.OnOutOfMemoryError, [](std::string_view text) { writeToConsole(text); });
}

}  // namespace

void reactToOutOfMemory(Thread& thread, std::string_view message) {
  const bool hasCommands = !flags.OnOutOfMemoryError.empty();
  const bool isAsked =
      flags.HeapDumpOnOutOfMemoryError || hasCommands || flags.CrashOnOutOfMemoryError || flags.ExitOnOutOfMemoryError;
  if (!isAsked || hasReacted.exchange(true)) return;
  if (flags.HeapDumpOnOutOfMemoryError) dump(thread, message);
  if (hasCommands) runCommands(thread, message);
  if (flags.CrashOnOutOfMemoryError) {
    printToConsole(thread, fmt::format("Aborting due to java.lang.OutOfMemoryError: {}\n", message));
    runVmExitActions();
    std::abort();
  }
  if (flags.ExitOnOutOfMemoryError) {
    printToConsole(thread, fmt::format("Terminating due to java.lang.OutOfMemoryError: {}\n", message));
    haltVm(kExitStatus);
  }
}

}  // namespace siphon
