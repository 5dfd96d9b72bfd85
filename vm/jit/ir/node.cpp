#include "vm/jit/ir/node.h"

#include <algorithm>

namespace siphon::jit {

RefType RefType::instanceOf(Class& type) {
  const Class* element = &type;
  while (element->isArray()) element = element->component;
  return {&type, element->isPrimitive || element->isFinal(), false};
}

RefType RefType::intersect(RefType other) const {
  bool otherIsSharper = bound == nullptr || other.isExact ||
                        (!isExact && other.bound != nullptr &&
                         (other.bound->isSubtypeOf(*bound) ||
                          (bound->isInterface() && other.bound->super != nullptr && !other.bound->isInterface())));
  RefType result = otherIsSharper ? other : *this;
  result.isNonNull = isNonNull || other.isNonNull;
  return result;
}

RefType RefType::unite(RefType other) const {
  Class* common = other.bound != nullptr ? bound : nullptr;
  while (common != nullptr && !other.bound->isSubtypeOf(*common)) common = common->super;
  return {common, isExact && other.isExact && bound == other.bound, isNonNull && other.isNonNull};
}

IntRange IntRange::of(BasicType type) {
  switch (type) {
    case BasicType::kBoolean:  // Unsafe can store any byte in one.
      return {0, UINT8_MAX};
    case BasicType::kByte:
      return {INT8_MIN, INT8_MAX};
    case BasicType::kChar:
      return {0, UINT16_MAX};
    case BasicType::kShort:
      return {INT16_MIN, INT16_MAX};
    default:
      return {};
  }
}

uint32_t SwitchTable::successorFor(int32_t key) const {
  auto found = std::partition_point(cases.begin(), cases.end(), [key](const Case& entry) { return entry.key < key; });
  return found != cases.end() && found->key == key ? found->successor : 0;
}

void Node::setField(const Field& field) {
  subject = &field;
  immediate = field.offset;
  access = field.type;
  alias = aliasOf(field);
}

void Node::appendInput(Node* input) {
  Node** grown = ArenaAllocator<Node*>().allocate(inputs.size() + 1);
  *std::copy(inputs.begin(), inputs.end(), grown) = input;
  inputs = {grown, inputs.size() + 1};
}

void Node::removeInput(size_t index) {
  std::copy(inputs.begin() + index + 1, inputs.end(), inputs.begin() + index);
  inputs = inputs.first(inputs.size() - 1);
}

}  // namespace siphon::jit
