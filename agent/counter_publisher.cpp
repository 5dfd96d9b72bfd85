// Only this thread touches the counter file. A store into it can wait for the disk, and so holds up no Java thread and
// no pause. The file is made at the thread's first tick, so a program that has ended by then never pays for it.
#include "agent/counter_publisher.h"

#include <semaphore.h>

#include <mutex>

#include "agent/counter_file.h"
#include "agent/counter_values.h"
#include "vm/base/background_thread.h"
#include "vm/base/clock.h"
#include "vm/base/flags.h"
#include "vm/heap/heap_snapshot.h"
#include "vm/runtime/java_thread.h"
#include "vm/thread/access_fault.h"

namespace siphon::agent {
namespace {

constexpr int64_t kFirstTickMillis = 20;  // Less than any stock tool needs to start. Siphon's tools wait.
constexpr int64_t kTickMillis = 50;
constexpr int kTicksPerFileCheck = 20;

sem_t tickEarly;

/// Held while the thread reads the VM, so that it does not once the process has begun to exit.
std::mutex mutex;
bool hasEnded = false;
CounterFile* currentFile = nullptr;

void awaitTick(int64_t millis) {
  const int64_t end = monotonicNanos() + millis * kNanosPerMilli;
  const timespec deadline{end / kNanosPerSecond, end % kNanosPerSecond};
  sem_clockwait(&tickEarly, CLOCK_MONOTONIC, &deadline);
  while (sem_trywait(&tickEarly) == 0) continue;
}

/// Returns whether a new file is needed: a store faults once someone has emptied this one, and on a full disk that
/// copies on write.
bool publishInOneFile(const std::string& folder) {
  CounterFile file;
  if (file.memory() == nullptr) return false;
  perfdata::Writer writer(file.memory());
  for (uint64_t tick = 0;; tick++) {
    {
      const std::lock_guard lock(mutex);
      if (hasEnded) return false;
      if (!runCatchingBusError([&] { writeCurrentValues(writer); })) {
        currentFile = nullptr;
        file.removeFile();
        return true;
      }
      if (tick == 0) {
        writeConstants(writer);
        writer.markReady();
        currentFile = &file;
      }
      if (tick % kTicksPerFileCheck == 0 && !flags.PerfDisableSharedMem) file.share(folder);
    }
    awaitTick(kTickMillis);
  }
}

void* publish(void* /*unused*/) {
  awaitTick(kFirstTickMillis);
  pthread_setname_np(pthread_self(), "Counters");
  const std::string folder = counterFolder();
  while (publishInOneFile(folder)) continue;
  return nullptr;
}

/// Whoever asks for a collection looks at its effect next. The others can be thousands a second, and wait for a tick.
void onCollection() {
  if (takeHeapSnapshot().lastCause != GcCause::kAllocationFailure) sem_post(&tickEarly);
}

void stopPublishing() {
  const std::lock_guard lock(mutex);
  hasEnded = true;
  if (currentFile != nullptr) currentFile->removeFile();
}

}  // namespace

void startPublishingCounters() {
  sem_init(&tickEarly, 0, 0);
  if (!startBackgroundThread(publish, nullptr)) return;  // Tools still find the VM, as one without counters.
  addCollectionListener(onCollection);
  atVmExit(stopPublishing);
}

}  // namespace siphon::agent
