#pragma once

#include <cstdint>
#include <string>

#include "vm/heap/heap_snapshot.h"
#include "vm/heap/promotion_policy.h"

// The GC log. All lines but those under gc+promotion have the form that HotSpot's Serial collector gives them.
namespace siphon::gc_log {

void heapCreated();
/// These three are called inside the pause. In `heap` the collection has not been counted yet.
void collectionStarted(const HeapSnapshot& heap, GcCause cause, bool full);
void agesCounted(const AgeTable& ages, const HeapSnapshot& heap);
void threadsUsed(int count, bool full);
void collectionEnded(const CollectionRecord& record, bool full);
void vmExiting();

/// The lines that end the log, which jcmd shows too, and the last two of them. For any thread.
std::string describeLayout(const HeapSnapshot& heap);
std::string describeMetadata(const HeapSnapshot& heap);

}  // namespace siphon::gc_log
