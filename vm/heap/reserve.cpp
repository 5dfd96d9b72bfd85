#include "vm/heap/reserve.h"

#include "vm/heap/generations.h"

namespace siphon {

Object* allocateFromReserve(Class& type, size_t bytes) {
  for (Space* space : {&generations.from(), &generations.to()}) {
    if (const WordAddress address = space->claim(toWords(bytes), space->limit())) {
      space->zero(address, toWords(bytes));
      objectAt(address)->set(Object::kClassOffset, compactAddress(&type));
      return objectAt(address);
    }
  }
  return nullptr;
}

}  // namespace siphon
