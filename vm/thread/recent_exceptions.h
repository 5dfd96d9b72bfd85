#pragma once

#include <cstddef>
#include <cstdint>

#include "vm/object/ref.h"

namespace siphon {

/// What a thread has made for its exceptions since the last collection, under keys that are derived from call paths
/// (see call_path.h). Every collection clears it, so it holds no roots and never outlives code or a class.
///
/// Compiled code searches it too: from the entry `key & offsetMask` bytes in, up to one with that key or with 0.
struct RecentExceptions {
  struct Entry {
    uint64_t key = 0;
    Ref object;
  };

  RecentExceptions() = default;
  RecentExceptions(const RecentExceptions&) = delete;
  ~RecentExceptions() { clear(); }

  Object* find(uint64_t key) const { return entryFor(key).object.get(); }
  void put(uint64_t key, const Object* object);
  void clear();

  Entry* entries = &none;
  uint32_t offsetMask = 0;
  uint32_t count = 0;
  /// What the operands of a range check are multiplied by in a key: 0 while their messages are deferred.
  uint64_t rangeSpread = 0;
  /// Times that compiled code has had to walk the stack for its call path.
  uint32_t walks = 0;

 private:
  static Entry none;

  Entry& entryFor(uint64_t key) const {
    Entry* entry = entries + (key & offsetMask) / sizeof(Entry);
    while (entry->key != key && entry->key != 0) entry++;
    return *entry;
  }
  /// Half of the places at which a search can start.
  uint32_t capacity() const { return (offsetMask / sizeof(Entry) + 1) / 2; }
  void grow();
};

}  // namespace siphon
