#pragma once

#include <string>

#include "vm/thread/thread.h"

namespace siphon {

struct HeapDumpRequest {
  std::string path;
  /// Run a full collection first.
  bool liveOnly = false;
  /// 0 is no compression.
  int gzipLevel = 0;
  /// For a program that is about to end, or to do nothing but collect.
  bool keepStopped = false;
};

struct HeapDumpOutcome {
  /// A value of errno, or 0.
  int error = 0;
  /// One line, in HotSpot's words.
  std::string report;
};

/// Writes the heap as an HPROF file. Where there is memory for a second heap, the other threads stop only until the
/// process has forked, and the copy writes the file.
HeapDumpOutcome dumpHeap(Thread& thread, const HeapDumpRequest& request);
/// The line that comes before the report.
std::string announceHeapDump(const HeapDumpRequest& request);

}  // namespace siphon
