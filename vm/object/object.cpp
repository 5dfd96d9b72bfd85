#include "vm/object/object.h"

#include "vm/base/assert.h"

namespace siphon {

Value Object::getValue(size_t offset, BasicType type) const {
  switch (type) {
    case BasicType::kBoolean:
      return Value::ofInt(get<uint8_t>(offset));
    case BasicType::kByte:
      return Value::ofInt(get<int8_t>(offset));
    case BasicType::kChar:
      return Value::ofInt(get<uint16_t>(offset));
    case BasicType::kShort:
      return Value::ofInt(get<int16_t>(offset));
    case BasicType::kInt:
    case BasicType::kFloat:
      return {get<uint32_t>(offset)};
    case BasicType::kLong:
    case BasicType::kDouble:
      return {get<uint64_t>(offset)};
    case BasicType::kReference:
      return Value::ofObject(getObject(offset));
    default:
      SIPHON_UNREACHABLE();
  }
}

void Object::setValue(size_t offset, BasicType type, Value value) {
  switch (type) {
    case BasicType::kBoolean:
      return set<uint8_t>(offset, value.bits & 1);
    case BasicType::kByte:
      return set<uint8_t>(offset, value.bits);
    case BasicType::kChar:
    case BasicType::kShort:
      return set<uint16_t>(offset, value.bits);
    case BasicType::kInt:
    case BasicType::kFloat:
      return set<uint32_t>(offset, value.bits);
    case BasicType::kLong:
    case BasicType::kDouble:
      return set(offset, value.bits);
    case BasicType::kReference:
      return setObject(offset, value.asObject());
    default:
      SIPHON_UNREACHABLE();
  }
}

}  // namespace siphon
