#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

#include "vm/object/class.h"

namespace siphon {

/// The classes for which one loader is recorded as initiating, by name. Holds no array classes.
///
/// Readers take no lock. Writers hold that of class_table.cpp. A table that has been outgrown stays in the loader's
/// unit, since a reader may still be in it.
class ClassDictionary {
 public:
  Class* find(std::string_view name) const;
  /// There is no class of that name yet.
  void add(Class& type, MetadataUnit& memory);

 private:
  struct Table;

  std::atomic<Table*> table_ = nullptr;
  uint32_t size_ = 0;
};

}  // namespace siphon
