#pragma once

#include <string>
#include <vector>

#include "tools/jheap/heap.h"

namespace siphon::tools {

/// For each of Heap::typeNames, whether a user who writes `name` means it. Fails if the dump has no such class.
/// A class without objects of its own, such as an abstract one, stands for its subclasses.
std::vector<bool> typesNamed(const Heap& heap, const std::string& name);

}  // namespace siphon::tools
