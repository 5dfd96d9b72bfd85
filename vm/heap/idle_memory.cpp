#include "vm/heap/idle_memory.h"

#include <malloc.h>

#include "vm/base/clock.h"
#include "vm/heap/generations.h"
#include "vm/heap/heap.h"
#include "vm/heap/idle_policy.h"
#include "vm/thread/safepoint.h"

namespace siphon {
namespace {

/// Less is not worth stopping the threads for.
constexpr size_t kLeastReleased = kMB;

ActivitySample takeSample() {
  const HeapSnapshot heap = takeHeapSnapshot();
  return {monotonicNanos(), readClockNanos(CLOCK_PROCESS_CPUTIME_ID),
          heap.youngCollections.count + heap.fullCollections.count, heap.used()};
}

void releaseFreePages(Thread& thread) {
  // Whoever sets a floor has chosen speed over those pages.
  const bool keepsFloor = isSetByUser(&flags.InitialHeapSize) || isSetByUser(&flags.NewSize) ||
                          isSetByUser(&flags.OldSize) || flags.InitialRAMPercentage != 0;
  size_t spare = 0;
  for (const Space* space : generations.spaces()) spare += space->spareBytes(keepsFloor);
  if (spare >= kLeastReleased) {
    const SafepointScope safepoint(thread, "ReleaseIdleMemory");
    for (Space* space : generations.spaces()) space->releaseSparePages(keepsFloor);
  }
  // What the compiler and the class library have freed.
  const StateScope blocked(thread, ThreadState::kBlocked);
  malloc_trim(0);
}

}  // namespace

Deadline releaseMemoryIfIdle(Thread& thread) {
  if (flags.IdleMemoryDelay == 0) return {};
  static Deadline due = Deadline::afterMillis(flags.IdleMemoryDelay);
  if (!due.hasPassed()) return due;

  static IdlePolicy policy(flags, {due.nanos - flags.IdleMemoryDelay * kNanosPerMilli, 0, 0, 0});
  const IdleStep step = policy.next(takeSample());
  if (step == IdleStep::kCollect) Heap::collectFully(thread, GcCause::kIdle);
  if (step != IdleStep::kNothing) releaseFreePages(thread);
  if (step == IdleStep::kCollect) policy.collected(takeSample());
  return due = Deadline::afterMillis(flags.IdleMemoryDelay);
}

}  // namespace siphon
