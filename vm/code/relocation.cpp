#include "vm/code/relocation.h"

#include <cstring>

#include "vm/object/barrier.h"
#include "vm/object/class.h"

namespace siphon {

void Relocation::applyTo(uint8_t* code) const {
  auto value = reinterpret_cast<uintptr_t>(target);
  if (kind == Kind::kStubDisplacement) value -= reinterpret_cast<uintptr_t>(code + offset + width());
  if (kind == Kind::kClassHash) value = static_cast<const Class*>(target)->hash;
  if (kind == Kind::kInterfaceHash) value = static_cast<const CallTarget*>(target)->index;
  if (kind == Kind::kCardTable) value = compactAddress(barrier::cardTable);
  std::memcpy(code + offset, &value, width());
}

}  // namespace siphon
