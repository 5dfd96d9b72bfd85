#pragma once

#include <atomic>
#include <cstdint>

#include "vm/object/object.h"

// The lock in an object's header. It is the same lock whether or not the object has an InflatedMonitor.
//
// Generated code releases it with one instruction that is not atomic, and rewrites the header's lowest byte. So while
// the lock is held, another thread's change to that byte may be lost, though only in the instant after it was made.
namespace siphon::lock_bits {

inline std::atomic_ref<uint32_t> markOf(const Object* object) { return std::atomic_ref(*object->markAddress()); }

inline uint32_t of(const Object* object) { return markOf(object).load(std::memory_order_acquire) & mark::kLockMask; }

inline bool change(const Object* object, uint32_t from, uint32_t to) {
  for (uint32_t word = markOf(object).load(); (word & mark::kLockMask) == from;) {
    if (markOf(object).compare_exchange_weak(word, (word & ~mark::kLockMask) | to)) return true;
  }
  return false;
}

/// Gives a holder on another core the time to finish. Looks ever less often, since each look slows the holder down.
inline bool tryLockForAWhile(const Object* object) {
  constexpr int kLongestPause = 128;
  for (int pause = 2; !change(object, mark::kUnlocked, mark::kLocked); pause *= 2) {
    if (pause > kLongestPause) return false;
    for (int i = 0; i < pause; i++) __builtin_ia32_pause();
  }
  return true;
}

/// Takes the lock if it is free, and has its next release come to the InflatedMonitor. Returns the bits as they were.
inline uint32_t markContended(const Object* object) {
  return markOf(object).fetch_or(mark::kContended) & mark::kLockMask;
}

}  // namespace siphon::lock_bits
