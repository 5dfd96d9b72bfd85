#include "tools/jheap/class_filter.h"

#include <algorithm>

#include "tools/common/error.h"

namespace siphon::tools {
namespace {

/// A nested class may follow a '.' or a '$'.
std::string withDots(std::string name) {
  std::ranges::replace_if(name, [](char c) { return c == '$' || c == '/'; }, '.');
  return name;
}

std::vector<bool> withSubclasses(const Heap& heap, const std::vector<bool>& isNamed) {
  std::vector<bool> isWanted = isNamed;
  for (Node node = 0; node < heap.objectCount(); node++) {
    Node above = node;
    for (int depth = 0; depth < kMaxHierarchyDepth && above != kNoNode && heap.shapeOf(above).isClass(); depth++) {
      if (isNamed[heap.shapeOf(above).type]) isWanted[heap.shapeOf(node).type] = true;
      above = heap.field(above, "<super>");
    }
  }
  return isWanted;
}

}  // namespace

std::vector<bool> typesNamed(const Heap& heap, const std::string& name) {
  std::string internal = name;
  std::ranges::replace(internal, '.', '/');
  const std::string wanted = withDots(sourceName(internal));
  std::vector<bool> isNamed;
  for (const std::string& type : heap.typeNames) isNamed.push_back(withDots('.' + type).ends_with('.' + wanted));
  if (std::find(isNamed.begin(), isNamed.end(), true) == isNamed.end())
    fail("the dump has no class {}; write the name as in java.util.HashMap$Node or byte[]", name);
  const bool hasObjects =
      std::ranges::any_of(heap.shapes, [&](const Shape& shape) { return isNamed[Heap::typeOf(shape)]; });
  return hasObjects ? isNamed : withSubclasses(heap, isNamed);
}

}  // namespace siphon::tools
