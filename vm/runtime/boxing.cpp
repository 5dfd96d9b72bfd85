#include "vm/runtime/boxing.h"

#include "vm/runtime/allocation.h"
#include "vm/runtime/library_access.h"
#include "vm/runtime/loader/class_loading.h"

namespace siphon {
namespace {

struct BoxKind {
  BasicType type;
  KnownClass boxClass;
  LibraryField value;
  /// A type widens to those of a higher rank. Nothing widens to char, and boolean to nothing.
  int rank;
};

// In the order of BasicType.
constinit BoxKind boxKinds[] = {
    {BasicType::kBoolean, KnownClass::kBoolean, {"java/lang/Boolean", "value"}, 0},
    {BasicType::kChar, KnownClass::kCharacter, {"java/lang/Character", "value"}, 2},
    {BasicType::kFloat, KnownClass::kFloat, {"java/lang/Float", "value"}, 5},
    {BasicType::kDouble, KnownClass::kDouble, {"java/lang/Double", "value"}, 6},
    {BasicType::kByte, KnownClass::kByte, {"java/lang/Byte", "value"}, 1},
    {BasicType::kShort, KnownClass::kShort, {"java/lang/Short", "value"}, 2},
    {BasicType::kInt, KnownClass::kInteger, {"java/lang/Integer", "value"}, 3},
    {BasicType::kLong, KnownClass::kLong, {"java/lang/Long", "value"}, 4},
};

BoxKind& boxKindOf(BasicType type) { return boxKinds[static_cast<int>(type) - static_cast<int>(BasicType::kBoolean)]; }

}  // namespace

KnownClass boxClassOf(BasicType type) { return boxKindOf(type).boxClass; }

BasicType unboxedTypeOf(const Class& type) {
  for (const BoxKind& kind : boxKinds) {
    if (&type == known(kind.boxClass)) return kind.type;
  }
  return BasicType::kInvalid;
}

Result<Object*> box(Thread& thread, BasicType type, Value value) {
  if (!isPrimitive(type)) return type == BasicType::kReference ? value.asObject() : nullptr;
  BoxKind& kind = boxKindOf(type);
  Class* boxClass = SIPHON_TRY(loadKnown(thread, kind.boxClass));
  SIPHON_TRY(initializeClass(thread, *boxClass));
  Object* object = SIPHON_TRY(newInstance(thread, *boxClass));
  object->setValue(kind.value.offsetIn(*boxClass), type, value);
  return object;
}

TypedValue unbox(const Object* object) {
  const BasicType type = object != nullptr ? unboxedTypeOf(*object->type()) : BasicType::kInvalid;
  if (!isPrimitive(type)) return {};
  return {type, object->getValue(boxKindOf(type).value.offsetIn(*object->type()), type)};
}

std::optional<Value> widen(TypedValue from, BasicType to) {
  if (!isPrimitive(from.type) || !isPrimitive(to)) return std::nullopt;
  if (from.type == to) return from.value;
  if (from.type == BasicType::kBoolean || to == BasicType::kChar) return std::nullopt;
  if (boxKindOf(from.type).rank >= boxKindOf(to).rank) return std::nullopt;

  if (from.type == BasicType::kFloat) return Value::ofDouble(from.value.asFloat());
  const int64_t number = from.type == BasicType::kLong ? from.value.asLong() : from.value.asInt();
  switch (to) {
    case BasicType::kDouble:
      return Value::ofDouble(static_cast<double>(number));
    case BasicType::kFloat:
      return Value::ofFloat(static_cast<float>(number));
    case BasicType::kLong:
      return Value::ofLong(number);
    default:
      return from.value;
  }
}

}  // namespace siphon
