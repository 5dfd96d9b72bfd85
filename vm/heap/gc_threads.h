#pragma once

#include <cstddef>

#include "vm/base/function_ref.h"

// The threads that share a collection. The one that collects starts every job alone, and calls helpers only once the
// work has proved worth it. So a job must be one that others can join at any moment, or never.
namespace siphon::gc_threads {

/// What ParallelGCThreads is unless it is given: HotSpot's share of the processors.
constexpr int defaultCount(int processors) { return processors <= 8 ? processors : 8 + (processors - 8) * 5 / 8; }

void beginCollection(bool full);
/// Returns the most threads that any job has had.
int endCollection();

/// Runs `job` as its leader, and returns when the helpers that have joined it are done too.
void run(FunctionRef<void(bool isLeader)> job);
/// For a thread of a job that has work to spare: wakes or starts one more, if that is allowed and will pay.
void callHelper();
/// False until the job's leader has called a helper. Until then it needs no atomic instructions.
bool isShared();

/// A job whose parts are taken up in ascending order.
void forEachIndex(size_t count, FunctionRef<void(size_t)> action);

}  // namespace siphon::gc_threads
