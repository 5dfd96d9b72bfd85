#include "vm/thread/recent_exceptions.h"

#include <span>
#include <utility>

namespace siphon {
namespace {

constexpr uint32_t kFirstCapacity = 8;
/// Beyond this the table would leave the processor's cache, so it starts afresh.
constexpr uint32_t kMaxCapacity = 8192;

/// A search never wraps around, so all entries could lie beyond the last place at which one starts.
constexpr size_t lengthFor(uint32_t capacity) { return size_t{3} * capacity; }

}  // namespace

constinit RecentExceptions::Entry RecentExceptions::none;

void RecentExceptions::put(uint64_t key, const Object* object) {
  if (count == kMaxCapacity) clear();
  if (count == capacity()) grow();
  entryFor(key) = {key, Ref::to(object)};
  count++;
}

void RecentExceptions::grow() {
  const std::span<Entry> old(entries, lengthFor(capacity()));
  const uint32_t larger = old.empty() ? kFirstCapacity : 4 * capacity();
  entries = new Entry[lengthFor(larger)];
  offsetMask = (2 * larger - 1) * sizeof(Entry);
  for (const Entry& entry : old) {
    if (entry.key != 0) entryFor(entry.key) = entry;
  }
  if (!old.empty()) delete[] old.data();
}

void RecentExceptions::clear() {
  if (Entry* old = std::exchange(entries, &none); old != &none) delete[] old;
  offsetMask = count = walks = 0;
}

}  // namespace siphon
