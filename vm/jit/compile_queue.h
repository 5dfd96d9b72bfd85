#pragma once

#include <atomic>

#include "vm/jit/request.h"
#include "vm/thread/thread.h"

namespace siphon::jit {

/// What the compiler remembers of a method, in MethodProfile::compilerState.
struct MethodNotes {
  /// Requests that are waiting or being compiled: one for calls, and one for a loop.
  std::atomic<bool> isQueued[2];
  std::atomic<bool> isDeclined[2];
  /// For Request::tracksPath.
  std::atomic<bool> leadsToFailures;
  /// Times that its countdown has run out since it was queued. The hottest method is compiled first.
  std::atomic<uint32_t> heat;
  /// Times that its code has been retired for trapping too often.
  std::atomic<uint32_t> recompilations;
  /// Traps of its code for TrapReason::kGuess.
  std::atomic<uint32_t> wrongGuesses;
  /// The part of its first countdown that is still to come, while that is cut into pieces to look for cached code.
  std::atomic<int32_t> deferredCountdown;
  /// From 1, in the order in which methods came to depend on hints from the cache; or 0.
  std::atomic<uint32_t> cachedOrder;
};

MethodNotes& notesOf(Method& method);

/// Has a compiler thread compile it, unless that has been asked for already. Threads start as they are needed.
/// With -Xbatch it waits for the result, and objects may move.
void submit(Thread& thread, const Request& request);

}  // namespace siphon::jit
