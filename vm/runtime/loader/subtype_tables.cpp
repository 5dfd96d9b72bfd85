#include <algorithm>
#include <bit>
#include <vector>

#include "vm/runtime/loader/class_building.h"

namespace siphon {
namespace {

constexpr size_t kEntrySize = sizeof(Compact<Class>);

void buildSecondaryTable(Class& type, std::span<Class* const> supertypes) {
  const size_t capacity = std::bit_ceil(std::max<size_t>(4 * supertypes.size(), 1));
  auto* table = static_cast<Compact<Class>*>(type.unit->allocateClassSpace(capacity * kEntrySize));
  for (Class* supertype : supertypes) {
    size_t slot = supertype->hash / kEntrySize;
    while (table[slot & (capacity - 1)] != nullptr) slot++;
    table[slot & (capacity - 1)] = supertype;
  }
  type.secondarySupers = table;
  type.secondaryMask = (capacity - 1) * kEntrySize;
}

}  // namespace

std::span<const Compact<Class>> secondarySupersOf(const Class& type) {
  return {type.secondarySupers.get(), type.secondaryMask / kEntrySize + 1};
}

void buildSubtypeTables(Class& type, const Class* parent, std::span<const Compact<Class>> interfaces, bool secondary) {
  const int depth = parent != nullptr ? parent->depth + 1 : 0;
  if (parent != nullptr) std::copy_n(parent->display, Class::kDisplaySize, type.display);
  type.depth = secondary || depth >= Class::kDisplaySize ? Class::kSecondary : depth;

  std::vector<Class*> added;
  if (type.depth == Class::kSecondary) {
    added.push_back(&type);
  } else {
    type.display[depth] = &type;
  }
  for (const Class* interface : interfaces) {
    for (Class* supertype : secondarySupersOf(*interface)) {
      if (supertype != nullptr && !parent->hasSecondarySuper(*supertype)) added.push_back(supertype);
    }
  }
  if (parent != nullptr && added.empty()) {
    type.secondarySupers = parent->secondarySupers;
    type.secondaryMask = parent->secondaryMask;
    return;
  }
  std::sort(added.begin(), added.end());
  added.erase(std::unique(added.begin(), added.end()), added.end());
  if (parent != nullptr) {
    for (Class* inherited : secondarySupersOf(*parent)) {
      if (inherited != nullptr) added.push_back(inherited);
    }
  }
  buildSecondaryTable(type, added);
}

}  // namespace siphon
