#pragma once

#include <cstdint>

#include "vm/heap/heap_snapshot.h"
#include "vm/heap/promotion_policy.h"

// Where the heap reports what it does, for heap_snapshot.h and the GC log.
namespace siphon::history {

void setTenuring(int threshold, size_t desiredSurvivorSize);
/// For any thread.
void countPromoted(PromotionRule rule, size_t bytes);

/// Between these two the spaces may change in any way: snapshots show the state before.
void beginCollection(GcCause cause, bool full);
void endCollection(bool full);
/// Before endCollection().
void countFull(FullReason reason);
void logAges(const AgeTable& ages);

/// Once other threads run again.
void tellListeners();

}  // namespace siphon::history
