#pragma once

#include <cstddef>

#include "vm/object/class.h"

namespace siphon {

/// As Heap::allocate(), for when that has failed and the program must not be told: takes the room from the survivor
/// spaces, where nothing else is born. Never collects; null if they are full too.
Object* allocateFromReserve(Class& type, size_t bytes);

}  // namespace siphon
