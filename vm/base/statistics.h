#pragma once

#include <atomic>
#include <cstdint>

#include "vm/base/clock.h"

namespace siphon {

/// Running totals that the counter file and the management beans show. The heap's are in heap/heap_snapshot.h.
struct Statistics {
  using Counter = std::atomic<int64_t>;

  int64_t startNanos = 0;       // On the monotonic clock.
  int64_t startWallMillis = 0;  // Since the epoch.
  int64_t bootedWallMillis = 0;

  Counter loadedClasses, loadedClassBytes, unloadedClasses, unloadedClassBytes, classLoadingNanos;
  Counter startedThreads, liveThreads, peakThreads, daemonThreads;
  Counter safepoints, safepointNanos;
  Counter compilations, osrCompilations, declinedCompilations, invalidations, deoptimizations, compileNanos;
  Counter internedStrings, internedStringBytes;

  int64_t uptimeNanos() const { return monotonicNanos() - startNanos; }
};

inline Statistics statistics;

}  // namespace siphon
