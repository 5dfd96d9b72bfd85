#pragma once

#include <cstdint>
#include <span>

#include "vm/object/object.h"

namespace siphon {

/// Copies a run of objects into the old generation, and returns the first; null if there is no room. Never collects.
/// `repair(object, first)` makes each one a valid object, in order, and returns its size. They hold no young objects.
Object* copyToOldGeneration(std::span<const uint8_t> objects, FunctionRef<size_t(Object*, Ref)> repair);

}  // namespace siphon
