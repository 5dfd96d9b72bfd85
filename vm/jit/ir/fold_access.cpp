#include "vm/jit/ir/writer.h"
#include "vm/jit/queries.h"
#include "vm/object/mirror.h"

// Code behind a check that always fails can apply any of these ops to any constant, so each looks before it reads.
namespace siphon::jit {
namespace {

Object* constantObject(const Writer& out, const Node* node) {
  return node->isConstant() ? out.graph.queries.objectOf(node) : nullptr;
}

Array* constantArray(const Writer& out, const Node* node) {
  Object* object = constantObject(out, node);
  return object != nullptr && object->type()->isArray() ? static_cast<Array*>(object) : nullptr;
}

Node* constantField(Writer& out, const Node* holder, const Field& field) {
  Object* object = constantObject(out, holder);
  if (field.holder == known(KnownClass::kCallSite) && field.offset == offsets.CallSite_target &&
      isInstance(object, *field.holder)) {
    Object* target = out.graph.queries.assumeCallSiteTarget(object);
    return target != nullptr ? out.graph.objectConstant(target) : nullptr;
  }
  std::optional<Value> value = object != nullptr ? out.graph.queries.constantValue(object, field) : std::nullopt;
  if (!value) return nullptr;
  Node* constant = out.graph.valueConstant(field.type, *value);
  if (field.isStable && field.type == BasicType::kReference) {
    constant->stableDepth = std::max<size_t>(constant->stableDepth, field.descriptor().find_first_not_of('['));
  }
  return constant;
}

Node* foldField(Writer& out, Node* node) {
  const auto& field = node->subjectAs<Field>();
  if (node->input(0)->op == Op::kBox && node->input(0)->subject == &field) return node->input(0)->input(1);
  if (const Node* choice = node->input(0); choice->op == Op::kSelect) {
    Node* ifTrue = constantField(out, choice->input(2), field);
    Node* ifFalse = constantField(out, choice->input(3), field);
    return ifTrue != nullptr && ifFalse != nullptr ? out.select(choice->condition(), ifTrue, ifFalse) : nullptr;
  }
  return constantField(out, node->input(0), field);
}

Node* foldElement(Writer& out, Node* node) {
  Node* arrayNode = node->input(0);
  if (node->type == Type::kRef) {
    Class* arrayType = out.typeOf(arrayNode).bound;
    // Only a cast makes a bound of an interface, so the component is certain too.
    if (arrayType != nullptr && arrayType->objectKind == ObjectKind::kObjectArray) {
      node->refType = RefType::instanceOf(*arrayType->component);
    }
  }
  Array* array = constantArray(out, arrayNode);
  if (array == nullptr || arrayNode->stableDepth == 0 || !node->input(1)->isConstant()) return nullptr;
  if (array->type()->elementType != node->access) return nullptr;
  std::optional<Value> value = out.graph.queries.stableElement(array, node->input(1)->immediate);
  if (!value) return nullptr;
  Node* constant = out.graph.valueConstant(node->access, *value);
  constant->stableDepth = std::max<uint8_t>(constant->stableDepth, arrayNode->stableDepth - 1);
  return constant;
}

Node* foldMetadata(Writer& out, const Node* node) {
  if (!node->input(0)->isAddress()) return nullptr;
  const Class& type = node->input(0)->asClass();
  Value value = reinterpret_cast<const Object*>(&type)->getValue(node->immediate, node->access);
  if (node->access != BasicType::kInt || node->immediate == offsetof(Class, instanceSize) || value.bits == 0) {
    return out.graph.valueConstant(node->access, value);
  }
  // Any other word may differ in another run.
  bool isClass = node->immediate == offsetof(Class, component) || node->immediate == offsetof(Class, super);
  return isClass ? out.graph.classConstant(*Compact<Class>::fromAddress(value.asInt())) : nullptr;
}

Node* foldLength(Writer& out, Node* node) {
  Node* array = node->input(0);
  if (array->op == Op::kNewArray) return array->input(1);
  if (Array* object = constantArray(out, array)) return out.graph.intConstant(object->length());
  node->range = {0, Array::kMaxLength};
  return nullptr;
}

Node* foldClass(Writer& out, const Node* object) {
  // A test of an instance's class must name the instance, or its fields could be read ahead of that test.
  if (object->isAllocation() && (object->op == Op::kNewArray || object->input(0)->isConstant()))
    return object->input(0);
  RefType type = out.typeOf(object);
  return type.isExact ? out.graph.classConstant(*type.bound) : nullptr;
}

Node* foldClassOfMirror(Writer& out, const Node* mirror) {
  if (mirror->op == Op::kLoadMirror) return mirror->input(0);
  Object* object = constantObject(out, mirror);
  return isInstance(object, *known(KnownClass::kClass)) ? out.graph.classConstant(*classOfMirror(object)) : nullptr;
}

}  // namespace

Node* foldAccess(Writer& writer, Node* node) {
  if (node->type == Type::kInt && (node->has(kReads) || node->op == Op::kLoadMetadata)) {
    node->range = IntRange::of(node->access);
  }
  switch (node->op) {
    case Op::kLoadField:
      return foldField(writer, node);
    case Op::kLoadElement:
      return foldElement(writer, node);
    case Op::kLoadMetadata:
      return foldMetadata(writer, node);
    case Op::kArrayLength:
      return foldLength(writer, node);
    case Op::kLoadClass:
      return foldClass(writer, node->input(0));
    case Op::kClassOfMirror:
      return foldClassOfMirror(writer, node->input(0));
    case Op::kLoadMirror:
      node->refType = {known(KnownClass::kClass), true, true};
      if (node->input(0)->op == Op::kClassOfMirror) return node->input(0)->input(0);
      if (!node->input(0)->isConstant() || node->input(0)->isConstant(0)) return nullptr;
      return writer.graph.objectConstant(node->input(0)->asClass().mirror());
    case Op::kNewInstance:
    case Op::kNewArray:
      node->refType.isNonNull = true;
      if (node->input(0)->isConstant() && !node->input(0)->isConstant(0)) {
        node->refType = {&node->input(0)->asClass(), true, true};
      }
      return nullptr;
    default:
      return nullptr;
  }
}

}  // namespace siphon::jit
