#include "vm/jit/passes/tested_values.h"

#include <algorithm>

namespace siphon::jit {
namespace {

const Node* objectBehind(const Node* value) {
  while (value->has(kPure) && value->has(kNeedsChecks)) value = value->input(0);
  return value;
}

bool limitsElements(const Class& type) {
  return type.objectKind == ObjectKind::kObjectArray && type.component.get() != known(KnownClass::kObject);
}

}  // namespace

void TestedValues::add(const Node* test) {
  const auto [cond, left, right] = test->condition();
  const bool isInvariant = !loop_.defines(left) && !loop_.defines(right);
  for (const Node* side : test->inputs) {
    // A class that is loaded in a cold block has stayed in the loop, though it does not vary.
    if (isInvariant ? !side->isConstant() : loop_.defines(side) && !loop_.defines(objectBehind(side)))
      values_.push_back(objectBehind(side));
  }
  // A test against a class that varies still proves that the object is not null.
  if (isTypeTest(cond) && left->type == Type::kRef) addTestOfObject(left, right);
  if (cond <= Cond::kNotEqual && right->isAddress()) addTestOfClass(left, right, 0);
}

bool TestedValues::contains(const Node* value) const {
  const Node* object = objectBehind(value);
  const bool mayLearnClass = object->type == Type::kRef && !object->isNull() && !object->refType.isExact;
  return (hasAllClasses_ && mayLearnClass) || std::ranges::count(values_, object) > 0;
}

/// Copies of a block leave a phi where the class was loaded, and perhaps another one for the object.
void TestedValues::addTestOfClass(const Node* type, const Node* expected, int depth) {
  constexpr int kMaxDepth = 3;
  if (type->op == Op::kLoadClass) {
    addTestOfObject(type->input(0), expected);
  } else if (type->op == Op::kSelect && type->input(3) == type->input(0)) {
    // One test for either of two classes.
    addTestOfClass(type->input(0), expected, depth);
  } else if (type->op == Op::kPhi && loop_.defines(type) && depth < kMaxDepth) {
    for (const Node* input : type->inputs) addTestOfClass(input, expected, depth + 1);
  } else {
    hasAllClasses_ |= type->op == Op::kPhi || type->op == Op::kSelect;
  }
}

void TestedValues::addTestOfObject(const Node* object, const Node* expected) {
  if (loop_.defines(object)) return;
  values_.push_back(objectBehind(object));
  // An array's class tells that of its elements, which may have been loaded or stored before the test.
  hasAllClasses_ |=
      expected->isAddress() && limitsElements(expected->asClass()) && object->refType.bound != &expected->asClass();
}

}  // namespace siphon::jit
