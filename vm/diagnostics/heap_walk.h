// For walks over hundreds of millions of objects, where a call or a cache miss for each would set the pace.
#pragma once

#include <vector>

#include "vm/heap/generations.h"
#include "vm/heap/heap.h"
#include "vm/heap/object_scan.h"

namespace siphon {

/// As Heap::forEachObject(), calling `action(object, type, bytes)`.
template <typename Action>
[[gnu::always_inline]] inline void walkHeap(Action action) {
  constexpr size_t kBytesAhead = 2048;
  constexpr size_t kObjectsAhead = 8;  // Large objects often come in runs of one size.
  Heap::prepareForWalk();
  for (const Space* space : generations.spaces()) {
    forEachObjectIn(space->begin(), space->top(),
                    [&](const Object* object, const Class& type) __attribute__((always_inline)) {
                      const size_t bytes = objectSize(object, type);
                      __builtin_prefetch(object->addressAt<char>(std::max(kBytesAhead, kObjectsAhead * bytes)));
                      action(object, type, bytes);
                    });
  }
}

/// A value for each class, made at its first use: an open-addressed table, at most a quarter full.
template <typename T>
class ClassTable {
 public:
  /// Good until the next new class.
  [[gnu::always_inline]] T& operator[](const Class& type) {
    Entry& entry = slotOf(&type);
    return entry.type != nullptr ? entry.value : add(type);
  }
  template <typename Action>
  void forEach(Action action) const {
    for (const Entry& entry : entries_) {
      if (entry.type != nullptr) action(*entry.type, entry.value);
    }
  }

 private:
  struct Entry {
    const Class* type = nullptr;
    T value{};
  };

  [[gnu::always_inline]] Entry& slotOf(const Class* type) {
    constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    for (size_t index = reinterpret_cast<uintptr_t>(type) * kGoldenRatio >> 32;; index++) {
      Entry& entry = entries_[index & mask_];
      if (entry.type == type || entry.type == nullptr) return entry;
    }
  }

  [[gnu::noinline]] T& add(const Class& type) {
    if (4 * ++count_ > mask_) {
      std::vector<Entry> old(2 * entries_.size());
      old.swap(entries_);
      mask_ = entries_.size() - 1;
      for (Entry& entry : old) {
        if (entry.type != nullptr) slotOf(entry.type) = std::move(entry);
      }
    }
    Entry& entry = slotOf(&type);
    entry.type = &type;
    return entry.value;
  }

  size_t mask_ = 1023;
  size_t count_ = 0;
  std::vector<Entry> entries_ = std::vector<Entry>(mask_ + 1);
};

}  // namespace siphon
