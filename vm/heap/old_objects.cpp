#include "vm/heap/old_objects.h"

#include <cstring>

#include "vm/heap/generations.h"

namespace siphon {

Object* copyToOldGeneration(std::span<const uint8_t> objects, FunctionRef<size_t(Object*, Ref)> repair) {
  const size_t words = toWords(objects.size());
  const WordAddress begin = generations.old.claim(words, generations.old.end());
  if (begin == 0) return nullptr;
  populatePages(regionOf(alignDown(begin, toWords(kPageSize)), begin + words));
  std::memcpy(objectAt(begin)->addressAt<uint8_t>(0), objects.data(), objects.size());
  for (WordAddress address = begin; address < begin + words;) {
    const WordAddress next = address + toWords(repair(objectAt(address), refAt(begin)));
    generations.objectStarts.addObject(address, next);
    address = next;
  }
  return objectAt(begin);
}

}  // namespace siphon
