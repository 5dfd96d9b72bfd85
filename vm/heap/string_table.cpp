#include "vm/heap/string_table.h"

#include <algorithm>
#include <bit>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include "vm/base/statistics.h"
#include "vm/heap/generations.h"
#include "vm/object/class.h"

namespace siphon {
namespace {

/// Never an object. Searches go on past it.
constexpr Ref kRemoved{1};
constexpr size_t kSmallestTable = 1024;

struct Key {
  Key(std::span<const uint8_t> value, uint8_t valueCoder)
      : bytes(reinterpret_cast<const char*>(value.data()), value.size()),
        coder(valueCoder),
        hash(static_cast<uint32_t>(std::hash<std::string_view>()(bytes))) {}

  bool matches(const String* string) const {
    const Array* value = string->value();
    return string->coder() == coder && bytes == std::string_view(value->data<char>(), value->length());
  }

  std::string_view bytes;
  uint8_t coder;
  uint32_t hash;
};

struct Entry {
  bool isInUse() const { return string.bits > kRemoved.bits; }
  String* get() const { return static_cast<String*>(string.get()); }

  uint32_t hash;
  Ref string;
};

void count(const String* string, int64_t change) {
  size_t bytes = known(KnownClass::kString)->instanceSize + Array::sizeFor(string->value()->length(), 0);
  statistics.internedStrings += change;
  statistics.internedStringBytes += change * static_cast<int64_t>(bytes);
}

/// Open-addressed. Entries keep their hashes, so that rebuilding touches no string.
class Table {
 public:
  String* find(const Key& key) const {
    for (size_t i = key.hash;; i++) {
      const Entry& entry = entries_[i & (entries_.size() - 1)];
      if (entry.string.isNull()) return nullptr;
      if (entry.hash == key.hash && entry.isInUse() && key.matches(entry.get())) return entry.get();
    }
  }

  void add(uint32_t hash, const String* string) {
    if (4 * occupied_ >= 3 * entries_.size()) rebuild();
    place({hash, Ref::to(string)});
    count(string, 1);
  }

  void sweepYoung(WeakVisitor visit) {
    std::erase_if(young_, [&](uint32_t index) { return !sweep(entries_[index], visit); });
  }

  void sweepAll(WeakVisitor visit) {
    young_.clear();
    for (uint32_t index = 0; index < entries_.size(); index++) {
      if (entries_[index].isInUse() && sweep(entries_[index], visit)) young_.push_back(index);
    }
    if (entries_.size() > kSmallestTable && 16 * countInUse() < entries_.size()) rebuild();
  }

  std::mutex mutex;

 private:
  /// Returns whether the entry is young afterwards.
  static bool sweep(Entry& entry, WeakVisitor visit) {
    if (!visit(&entry.string)) {
      count(entry.get(), -1);
      entry.string = kRemoved;
    }
    return generations.isYoung(entry.string);
  }

  size_t countInUse() const {
    return std::count_if(entries_.begin(), entries_.end(), [](const Entry& entry) { return entry.isInUse(); });
  }

  void place(Entry entry) {
    uint32_t index = entry.hash;
    while (entries_[index &= entries_.size() - 1].isInUse()) index++;
    if (entries_[index].string.isNull()) occupied_++;
    entries_[index] = entry;
    if (generations.isYoung(entry.string)) young_.push_back(index);
  }

  void rebuild() {
    size_t size = std::max(kSmallestTable, std::bit_ceil(2 * countInUse()));
    std::vector<Entry> previous = std::exchange(entries_, std::vector<Entry>(size));
    young_.clear();
    occupied_ = 0;
    for (const Entry& entry : previous) {
      if (entry.isInUse()) place(entry);
    }
  }

  std::vector<Entry> entries_ = std::vector<Entry>(kSmallestTable);
  /// Entries that are in use or removed.
  size_t occupied_ = 0;
  /// The indices of the young strings: all that a young collection looks at.
  std::vector<uint32_t> young_;
};

// Never destroyed: daemon threads run on while the process exits.
Table& table = *new Table;

}  // namespace

String* StringTable::find(std::span<const uint8_t> value, uint8_t coder) {
  Key key(value, coder);
  std::lock_guard lock(table.mutex);
  return table.find(key);
}

String* StringTable::intern(String* string) {
  const Array* value = string->value();
  Key key({value->data<uint8_t>(), static_cast<size_t>(value->length())}, string->coder());
  std::lock_guard lock(table.mutex);
  if (String* found = table.find(key)) return found;
  table.add(key.hash, string);
  return string;
}

void StringTable::sweepYoung(WeakVisitor visit) { table.sweepYoung(visit); }

void StringTable::sweepAll(WeakVisitor visit) { table.sweepAll(visit); }

}  // namespace siphon
