#include "vm/heap/heap.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "vm/base/clock.h"
#include "vm/base/machine.h"
#include "vm/heap/collector.h"
#include "vm/heap/critical_sections.h"
#include "vm/heap/gc_log.h"
#include "vm/heap/gc_threads.h"
#include "vm/heap/heap_history.h"
#include "vm/heap/object_scan.h"
#include "vm/heap/reference_processor.h"
#include "vm/thread/safepoint.h"

namespace siphon {
namespace {

constexpr size_t kSmallestBuffer = kKB;
/// The largest buffer leaves room in eden for some hundreds of threads, within these bounds.
constexpr size_t kLowestCeiling = 16 * kKB;
constexpr size_t kHighestCeiling = 64 * kKB;
constexpr size_t kBuffersInEden = 512;
/// A buffer with more than this left is kept when an object does not fit in it.
constexpr size_t kLargestWaste = 512;
/// Without a pause, a thread that calls System.gc() in a loop would stop the others again before they have woken.
constexpr int64_t kNanosBetweenRequestedCollections = 200'000;
constexpr int64_t kStressCollectionsPerFullOne = 8;

constinit Collector* collector = nullptr;
constinit thread_local bool lastFailureWasOverhead = false;

void stopAndCollect(Thread& thread, const char* reason, FunctionRef<void()> collect) {
  if (!withHeapStopped(thread, reason, collect)) return;
  ReferenceProcessor::announcePending();
  history::tellListeners();
}

void collectIfStressed(Thread& thread) {
  static constinit std::atomic<int64_t> allocations = 0;
  const int64_t count = ++allocations;
  if (count % flags.CollectEvery != 0) return;
  stopAndCollect(thread, "CollectEvery", [&] {
    if (count / flags.CollectEvery % kStressCollectionsPerFullOne == 0) {
      collector->collectFully(GcCause::kStress, false);
    } else {
      collector->collectForEden(GcCause::kStress);
    }
  });
}

void countClaimed(Thread& thread, int64_t words) {
  thread.claimedBytes.store(thread.claimedBytes.load(std::memory_order_relaxed) + toBytes(words),
                            std::memory_order_relaxed);
}

/// Buffers grow with what their thread has allocated, so that many idle threads do not use up eden.
size_t bufferWordsFor(const Thread& thread) {
  if (flags.CollectEvery != 0) return 0;
  const size_t largest = std::clamp(generations.eden.capacity() / kBuffersInEden, kLowestCeiling, kHighestCeiling);
  size_t bytes = std::clamp<size_t>(thread.claimedBytes.load(std::memory_order_relaxed) / 8, kSmallestBuffer, largest);
  if (flags.PretenureSizeThreshold != 0) bytes = std::min(bytes, flags.PretenureSizeThreshold - 1);
  return toWords(bytes);
}

/// Takes words of eden, or of what stands in for it; 0 if there is no room.
WordAddress claimForNewObjects(size_t words) {
  const EdenBypass& bypass = collector->bypass();
  return bypass.isOn() ? generations.old.claim(words, bypass.end())
                       : generations.eden.claim(words, generations.eden.end());
}

Space& spaceOfNew(WordAddress address) {
  return generations.isYoung(refAt(address)) ? generations.eden : generations.old;
}

/// Moves the buffer's end on to `wanted` or beyond.
void extendBuffer(AllocationBuffer& buffer, WordAddress wanted) {
  if (wanted <= buffer.end) return;
  const size_t words = alignUp(wanted - buffer.end, AllocationBuffer::kZeroingStep);
  spaceOfNew(buffer.end).zero(buffer.end, words);
  buffer.end += words;
  for (size_t offset = 0; offset < toBytes(AllocationBuffer::kZeroingStep); offset += kCacheLineSize) {
    __builtin_prefetch(objectAt(buffer.end)->addressAt<char>(offset));
  }
}

/// Leaves whole steps of the buffer to be zeroed later, and gives up the words after its last cache line. Fresh pages
/// need no zeroing, and in old every word has to be accounted for in ObjectStarts.
AllocationBuffer prepareBuffer(WordAddress start, size_t words, size_t neededWords) {
  const Space& space = spaceOfNew(start);
  WordAddress limit = start + words;
  WordAddress end = limit;
  if (const WordAddress lastLine = alignDown(limit, toWords(kCacheLineSize));
      &space == &generations.eden && space.isTouched(start) && lastLine >= start + neededWords) {
    space.zero(lastLine, limit - lastLine);
    limit = lastLine;
    end = limit - alignDown(limit - start - neededWords, AllocationBuffer::kZeroingStep);
  }
  space.zero(start, end - start);
  return {.top = refAt(start).bits, .end = refAt(end).bits, .limit = refAt(limit).bits, .begin = refAt(start).bits};
}

bool makeRoomInBuffer(Thread& thread, size_t neededWords) {
  const size_t left = thread.allocation.limit - thread.allocation.top;
  if (left >= neededWords) {
    extendBuffer(thread.allocation, thread.allocation.top + neededWords);
    return true;
  }
  const size_t words = bufferWordsFor(thread);
  if (words < neededWords || toBytes(left) > kLargestWaste) return false;
  const WordAddress start = claimForNewObjects(words);
  if (start == 0) return false;
  Heap::retireBuffer(thread);
  thread.allocation = prepareBuffer(start, words, neededWords);
  countClaimed(thread, thread.allocation.limit - start);
  return true;
}

bool belongsInEden(size_t words) {
  const bool isPretenured = flags.PretenureSizeThreshold != 0 && toBytes(words) >= flags.PretenureSizeThreshold;
  return !isPretenured && toBytes(words) <= generations.eden.capacity();
}

/// Neither collects nor grows a space; 0 if there is no room.
WordAddress claim(size_t words) {
  if (belongsInEden(words)) {
    const WordAddress address = claimForNewObjects(words);
    if (address != 0 || !collector->isCrowded()) return address;
  }
  return generations.old.claim(words, generations.old.end());
}

/// At a safepoint.
WordAddress claimOrReturnToEden(size_t words) {
  const WordAddress address = claim(words);
  return address == 0 && collector->bypass().stop() ? claim(words) : address;
}

/// Tries each remedy in turn, the cheapest first.
WordAddress collectAndClaim(size_t words) {
  const uint64_t fullBefore = collector->fullCollections();
  if (belongsInEden(words)) {
    collector->collectForEden(GcCause::kAllocationFailure);
    if (const WordAddress address = claimOrReturnToEden(words)) return address;
  }
  for (const bool thorough : {false, true}) {
    if (thorough || collector->fullCollections() == fullBefore) {
      collector->collectFully(GcCause::kAllocationFailure, thorough);
    }
    if (const WordAddress address = claim(words)) return address;
    if (const WordAddress address = collector->claimByGrowing(words)) return address;
  }
  return collector->claimByBorrowing(words);
}

WordAddress collectAndClaimWithinLimit(size_t words) {
  const WordAddress address = collectAndClaim(words);
  lastFailureWasOverhead = address != 0 && collector->overheadLimit().isExceeded();
  if (address != 0 && !lastFailureWasOverhead) return address;
  collector->overheadLimit().forgive();
  if (address != 0) spaceOfNew(address).setTop(address);
  return 0;
}

WordAddress claimOrCollect(Thread& thread, size_t words) {
  WordAddress address = claim(words);
  if (address != 0) return address;
  // A thread in a critical section cannot wait for a collection.
  if (thread.criticalDepth > 0) return generations.old.claim(words, generations.old.limit());
  stopAndCollect(thread, "GenCollectForAllocation", [&] {
    // Another thread may have collected while this one waited for its turn.
    address = claimOrReturnToEden(words);
    if (address == 0) address = collectAndClaimWithinLimit(words);
  });
  return address;
}

}  // namespace

std::string Heap::initialize(HeapClient& client) {
  if (std::string error = settleHeapFlags(flags, std::min(physicalMemory(), addressSpaceLimit())); !error.empty())
    return error;
  if (flags.ParallelGCThreads == 0) flags.ParallelGCThreads = gc_threads::defaultCount(activeProcessorCount());
  collector = new Collector(client);
  if (!generations.reserve(collector->sizes())) {
    return fmt::format("Could not reserve enough space for {}KB object heap", flags.MaxHeapSize / kKB);
  }
  gc_log::heapCreated();
  return {};
}

Object* Heap::allocateSlowly(Thread& thread, size_t bytes, size_t filledBytes) {
  const size_t words = toWords(bytes);
  if (flags.CollectEvery != 0) collectIfStressed(thread);
  if (makeRoomInBuffer(thread, words)) {
    thread.allocation.top += words;
    return objectAt(thread.allocation.top - words);
  }
  const WordAddress address = claimOrCollect(thread, words);
  if (address == 0) return nullptr;
  countClaimed(thread, words);
  const size_t header = std::min(words, toWords(Array::kDataOffset));
  const size_t filledEnd = header + toWords(filledBytes);
  spaceOfNew(address).zero(address, header);
  spaceOfNew(address).zero(address + filledEnd, words - filledEnd);
  if (!generations.isYoung(refAt(address))) {
    generations.objectStarts.addObject(address, address + words);
    history::countPromoted(PromotionRule::kPretenured, bytes);
  }
  return objectAt(address);
}

bool Heap::failedForOverhead() { return std::exchange(lastFailureWasOverhead, false); }

void Heap::retireBuffer(Thread& thread) {
  extendBuffer(thread.allocation, thread.allocation.limit);
  if (thread.allocation.begin != 0 && !generations.isYoung({thread.allocation.begin}))
    EdenBypass::adopt(thread.allocation);
  // What is left of it stays as a hole of zeros.
  countClaimed(thread, -int64_t{thread.allocation.end - thread.allocation.top});
  thread.allocation = {};
}

void Heap::collectFully(Thread& thread, GcCause cause, bool clearSoftReferences) {
  if (cause == GcCause::kSystemGc) {
    if (flags.DisableExplicitGC) return;
    const Deadline earliest{collector->lastEndNanos() + kNanosBetweenRequestedCollections};
    while (!earliest.hasPassed()) {
      StateScope blocked(thread, ThreadState::kBlocked);
      thread.wakeUp.await(earliest);
    }
  }
  stopAndCollect(thread, "GenCollectFull", [&] { collector->collectFully(cause, clearSoftReferences); });
}

bool Heap::contains(const void* address) { return generations.region.contains(address); }

bool Heap::isYoung(const Object* object) { return generations.isYoung(Ref::to(object)); }

void Heap::prepareForWalk() {
  forEachThread([](Thread& thread) { extendBuffer(thread.allocation, thread.allocation.limit); });
}

void Heap::forEachObject(FunctionRef<void(Object*)> action) {
  prepareForWalk();
  for (const Space* space : generations.spaces()) {
    forEachObjectIn(space->begin(), space->top(), [&](Object* object, const Class& /*type*/) { action(object); });
  }
}

}  // namespace siphon
