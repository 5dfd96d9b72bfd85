#include "vm/runtime/loader/class_dictionary.h"

namespace siphon {
namespace {

constexpr uint32_t kFirstCapacity = 8;

}  // namespace

/// Open-addressed and at most half full. Its slots follow it.
struct ClassDictionary::Table {
  uint32_t capacity;

  std::atomic<Compact<Class>>& slot(uint32_t index) {
    return reinterpret_cast<std::atomic<Compact<Class>>*>(this + 1)[index & (capacity - 1)];
  }
  Class* at(uint32_t index) { return slot(index).load(std::memory_order_acquire); }
  static uint32_t homeOf(uint32_t hash) { return hash / sizeof(Compact<Class>); }

  void insert(Class& type) {
    uint32_t index = homeOf(type.hash);
    while (at(index) != nullptr) index++;
    slot(index).store(&type, std::memory_order_release);
  }
};

Class* ClassDictionary::find(std::string_view name) const {
  Table* table = table_.load(std::memory_order_acquire);
  if (table == nullptr) return nullptr;
  const uint32_t hash = classNameHash(name);
  for (uint32_t index = Table::homeOf(hash);; index++) {
    Class* type = table->at(index);
    if (type == nullptr || (type->hash == hash && type->name == name)) return type;
  }
}

void ClassDictionary::add(Class& type, MetadataUnit& memory) {
  Table* table = table_.load(std::memory_order_relaxed);
  if (table == nullptr || size_ == table->capacity / 2) {
    const uint32_t capacity = table == nullptr ? kFirstCapacity : 4 * table->capacity;
    auto* larger = new (memory.allocate(sizeof(Table) + capacity * sizeof(Compact<Class>))) Table{capacity};
    for (uint32_t index = 0; table != nullptr && index < table->capacity; index++) {
      if (Class* known = table->at(index)) larger->insert(*known);
    }
    table_.store(table = larger, std::memory_order_release);
  }
  table->insert(type);
  size_++;
}

}  // namespace siphon
