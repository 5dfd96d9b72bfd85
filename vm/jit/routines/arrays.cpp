#include "vm/jit/routines/arrays.h"

#include <emmintrin.h>

#include <bit>
#include <cstring>

#include "vm/runtime/array_copy.h"

namespace siphon::jit::routines {
namespace {

template <int kShift>
int32_t copyPrimitives(Array* from, int32_t fromIndex, Array* to, int32_t toIndex, int32_t length) {
  if (!holdsRange(from, fromIndex, length) || !holdsRange(to, toIndex, length)) return kRefused;
  std::memmove(to->data<uint8_t>() + (int64_t{toIndex} << kShift),
               from->data<uint8_t>() + (int64_t{fromIndex} << kShift), int64_t{length} << kShift);
  return 0;
}

}  // namespace

int32_t copyArray(Array* from, int32_t fromIndex, Array* to, int32_t toIndex, int32_t length) {
  return tryArrayCopy(from, fromIndex, to, toIndex, length) ? 0 : kRefused;
}

CopyRoutine* primitiveCopy(int elementShift) {
  constexpr CopyRoutine* kByShift[] = {copyPrimitives<0>, copyPrimitives<1>, copyPrimitives<2>, copyPrimitives<3>};
  return kByShift[elementShift];
}

int32_t fillBytes(Array* bytes, int32_t value) {
  return bytes != nullptr ? fillByteRange(bytes, 0, bytes->length(), value) : kRefused;
}

int32_t fillByteRange(Array* bytes, int32_t from, int32_t to, int32_t value) {
  if (!holdsRange(bytes, from, int64_t{to} - from)) return kRefused;
  std::memset(bytes->data<uint8_t>() + from, value, to - from);
  return 0;
}

size_t firstDifference(const uint8_t* first, const uint8_t* second, size_t size) {
  size_t index = 0;
  for (; index + sizeof(__m128i) <= size; index += sizeof(__m128i)) {
    __m128i equal = _mm_cmpeq_epi8(_mm_loadu_si128(reinterpret_cast<const __m128i*>(first + index)),
                                   _mm_loadu_si128(reinterpret_cast<const __m128i*>(second + index)));
    auto bits = static_cast<uint16_t>(_mm_movemask_epi8(equal));
    if (bits != UINT16_MAX) return index + std::countr_one(bits);
  }
  while (index < size && first[index] == second[index]) index++;
  return index;
}

int32_t mismatch(const Object* first, int64_t firstOffset, const Object* second, int64_t secondOffset, int32_t length,
                 int32_t elementShift) {
  // Memory outside the heap can be a truncated mapping, whose faults only Unsafe's own accesses survive.
  if (first == nullptr || second == nullptr) return kRefused;
  size_t size = int64_t{length} << elementShift;
  size_t index =
      firstDifference(first->addressAt<uint8_t>(firstOffset), second->addressAt<uint8_t>(secondOffset), size);
  return index < size ? static_cast<int32_t>(index >> elementShift) : ~0;
}

}  // namespace siphon::jit::routines
