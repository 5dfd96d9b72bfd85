#include "vm/thread/physical_frame.h"

#include <cstring>

#include "vm/base/assert.h"

namespace siphon {

Value PhysicalFrame::read(const ValueLocation& location) const {
  uint64_t bits = 0;
  switch (location.kind) {
    case ValueLocation::Kind::kDead:
      break;
    case ValueLocation::Kind::kRegister:
      bits = anchor_.registers->gprs[location.payload];
      break;
    case ValueLocation::Kind::kFloatRegister:
      bits = anchor_.registers->floats[location.payload];
      break;
    case ValueLocation::Kind::kStack:
      bits = slots()[location.payload].bits;
      break;
    case ValueLocation::Kind::kConstant:
      bits = location.payload;
      break;
    case ValueLocation::Kind::kObject:
      std::memcpy(&bits, compiled()->objectSlot(location.payload), sizeof(Ref));
      break;
    case ValueLocation::Kind::kVirtual:
      SIPHON_UNREACHABLE();
  }
  bits += location.addend;
  return {location.width == ValueLocation::Width::k64 ? bits : static_cast<uint32_t>(bits)};
}

void PhysicalFrame::deoptimizeLater() const {
  anchor_.returnSlot[1] = pc_;
  anchor_.returnSlot[0] = stubs.deoptimizeOnReturn;
}

}  // namespace siphon
