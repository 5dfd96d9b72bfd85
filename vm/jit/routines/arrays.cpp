#include "vm/jit/routines/arrays.h"

#include <immintrin.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <cwchar>

#include "vm/base/move_bytes.h"
#include "vm/object/class.h"
#include "vm/thread/access_fault.h"

namespace siphon::jit::routines {
namespace {

template <int kShift>
[[gnu::always_inline]] inline int32_t copyPrimitives(Array* from, int32_t fromIndex, Array* to, int32_t toIndex,
                                                     int32_t length) {
  if (!holdsRange(from, fromIndex, length) || !holdsRange(to, toIndex, length)) return kRefused;
  moveBytes(to->data<uint8_t>() + (int64_t{toIndex} << kShift), from->data<uint8_t>() + (int64_t{fromIndex} << kShift),
            int64_t{length} << kShift);
  return 0;
}

template <int kShift>
int32_t fillByCopy(Array* from, int32_t fromIndex, Array* to, int32_t toIndex, int32_t length) {
  const int32_t result = copyPrimitives<kShift>(from, fromIndex, to, toIndex, length);
  if (result == kRefused) std::memset(to->data<uint8_t>(), 0, int64_t{to->length()} << kShift);
  return result;
}

int32_t copyReferences(Array* from, int32_t fromIndex, Array* to, int32_t toIndex, int32_t length) {
  if (!holdsRange(from, fromIndex, length) || !holdsRange(to, toIndex, length)) return kRefused;
  barrier::copy(to->data<Ref>() + toIndex, from->data<Ref>() + fromIndex, length);
  return 0;
}

int32_t copyAnyArray(Array* from, int32_t fromIndex, Array* to, int32_t toIndex, int32_t length) {
  return tryArrayCopy(from, fromIndex, to, toIndex, length) ? 0 : kRefused;
}

template <typename Element>
SIPHON_AVX2 void swapElements(uint8_t* bytes, size_t size) {
  using Bytes = uint8_t __attribute__((vector_size(16)));
  constexpr Bytes kInOrder{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  size_t index = 0;
  for (; index + sizeof(Bytes) <= size; index += sizeof(Bytes)) {
    auto* place = reinterpret_cast<__m128i*>(bytes + index);
    _mm_storeu_si128(place, _mm_shuffle_epi8(_mm_loadu_si128(place), __m128i(kInOrder ^ uint8_t{sizeof(Element) - 1})));
  }
  for (; index < size; index += sizeof(Element)) std::reverse(bytes + index, bytes + index + sizeof(Element));
}

constexpr auto kPowersOf31 = [] {
  std::array<uint32_t, 33> powers{1};
  for (size_t i = 1; i < powers.size(); i++) powers[i] = 31 * powers[i - 1];
  return powers;
}();

using Words = uint32_t __attribute__((vector_size(32)));

template <typename Element>
[[gnu::always_inline]] SIPHON_AVX2 inline Words loadEight(const Element* elements) {
  if constexpr (sizeof(Element) == 4) return Words(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(elements)));
  if constexpr (sizeof(Element) == 2)
    return Words(_mm256_cvtepu16_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(elements))));
  __m128i bytes = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(elements));
  return Words(std::is_signed_v<Element> ? _mm256_cvtepi8_epi32(bytes) : _mm256_cvtepu8_epi32(bytes));
}

/// Each lane hashes every eighth element.
template <typename Element>
SIPHON_AVX2 uint32_t continueHash(uint32_t hash, const Element* next, const Element* end) {
  if (end - next >= 16) {
    Words lanes{0, 0, 0, 0, 0, 0, 0, hash};
    for (; end - next >= 32; next += 32) {
      lanes = lanes * kPowersOf31[32] + (loadEight(next) * kPowersOf31[24] + loadEight(next + 8) * kPowersOf31[16] +
                                         loadEight(next + 16) * kPowersOf31[8] + loadEight(next + 24));
    }
    for (; end - next >= 8; next += 8) lanes = lanes * kPowersOf31[8] + loadEight(next);
    hash = 0;
    for (int i = 0; i < 8; i++) hash += lanes[i] * kPowersOf31[7 - i];
  }
  for (; next != end; next++) hash = 31 * hash + *next;
  return hash;
}

/// Compares the first and the last `Word` of ranges that are at most two of them long.
template <typename Word>
size_t firstDifferenceOfFew(const uint8_t* first, const uint8_t* second, size_t size) {
  for (size_t index : {size_t{0}, size - sizeof(Word)}) {
    Word words[2];
    std::memcpy(&words[0], first + index, sizeof(Word));
    std::memcpy(&words[1], second + index, sizeof(Word));
    if (words[0] != words[1]) return index + std::countr_zero<Word>(words[0] ^ words[1]) / 8;
  }
  return size;
}

/// A bit for each byte that differs.
SIPHON_AVX2 uint32_t differencesIn16(const uint8_t* first, const uint8_t* second) {
  return UINT16_MAX ^ _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128(reinterpret_cast<const __m128i*>(first)),
                                                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(second))));
}

SIPHON_AVX2 uint32_t differencesIn32(const uint8_t* first, const uint8_t* second) {
  return ~_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(first)),
                                                 _mm256_loadu_si256(reinterpret_cast<const __m256i*>(second))));
}

}  // namespace

template <typename Element>
int32_t polynomialHash(const Array* array) {
  if (array == nullptr) return kRefused;
  constexpr bool kIsString = std::is_unsigned_v<Element>;
  const Element* first = array->data<Element>();
  return static_cast<int32_t>(
      continueHash(kIsString ? 0 : 1, first, first + array->length() / (kIsString ? sizeof(Element) : 1)));
}

template int32_t polynomialHash<uint8_t>(const Array*);
template int32_t polynomialHash<char16_t>(const Array*);
template int32_t polynomialHash<int8_t>(const Array*);
template int32_t polynomialHash<int32_t>(const Array*);

int32_t copyFields(const Object* from, Object* to) {
  barrier::copy(to->addressAt<Ref>(Object::kHeaderSize), from->addressAt<Ref>(Object::kHeaderSize),
                (from->type()->instanceSize - Object::kHeaderSize) / sizeof(Ref));
  return 0;
}

CopyRoutine* copyRoutineFor(BasicType element) {
  if (element == BasicType::kInvalid) return copyAnyArray;
  if (element == BasicType::kReference) return copyReferences;
  constexpr CopyRoutine* kByShift[] = {copyPrimitives<0>, copyPrimitives<1>, copyPrimitives<2>, copyPrimitives<3>};
  return kByShift[classfile::sizeShift(element)];
}

CopyRoutine* fillingRoutineFor(BasicType element) {
  constexpr CopyRoutine* kByShift[] = {fillByCopy<0>, fillByCopy<1>, fillByCopy<2>, fillByCopy<3>};
  return kByShift[classfile::sizeShift(element)];
}

int32_t fillBytes(Array* bytes, int32_t value) {
  return bytes != nullptr ? fillByteRange(bytes, 0, bytes->length(), value) : kRefused;
}

int32_t fillByteRange(Array* bytes, int32_t from, int32_t to, int32_t value) {
  if (!holdsRange(bytes, from, int64_t{to} - from)) return kRefused;
  std::memset(bytes->data<uint8_t>() + from, value, to - from);
  return 0;
}

int32_t fillObjects(Array* objects, Object* value) {
  return objects != nullptr ? fillObjectRange(objects, 0, objects->length(), value) : kRefused;
}

int32_t fillObjectRange(Array* objects, int32_t from, int32_t to, Object* value) {
  if (!holdsRange(objects, from, int64_t{to} - from)) return kRefused;
  if (value != nullptr && !value->type()->isSubtypeOf(*objects->type()->component)) return kRefused;
  static_assert(sizeof(wchar_t) == sizeof(Ref));
  std::wmemset(objects->data<wchar_t>() + from, static_cast<wchar_t>(Ref::to(value).bits), to - from);
  if (value != nullptr) barrier::slotsWritten(objects->data<Ref>() + from, to - from);
  return 0;
}

SIPHON_AVX2 size_t firstDifference(const uint8_t* first, const uint8_t* second, size_t size) {
  if (size < 4) return std::mismatch(first, first + size, second).first - first;
  if (size <= 8) return firstDifferenceOfFew<uint32_t>(first, second, size);
  if (size <= 16) return firstDifferenceOfFew<uint64_t>(first, second, size);
  if (size <= 32) {
    size_t last = size - 16;
    uint32_t bits = differencesIn16(first, second) | differencesIn16(first + last, second + last) << last;
    return bits != 0 ? std::countr_zero(bits) : size;
  }
  size_t index = 0;
  while (index + 64 < size && (differencesIn32(first + index, second + index) |
                               differencesIn32(first + index + 32, second + index + 32)) == 0) {
    index += 64;
  }
  for (;; index += 32) {
    index = std::min(index, size - 32);
    uint32_t bits = differencesIn32(first + index, second + index);
    if (bits != 0 || index == size - 32) return index + std::countr_zero(bits);
  }
}

int32_t mismatch(const Object* first, int64_t firstOffset, const Object* second, int64_t secondOffset, int32_t length,
                 int32_t elementShift) {
  size_t size = int64_t{length} << elementShift;
  size_t index = 0;
  auto compare = [&] { index = firstDifference(placeOf(first, firstOffset), placeOf(second, secondOffset), size); };
  if (first != nullptr && second != nullptr) {
    compare();
  } else if (!runCatchingBusError(compare)) {
    return kRefused;
  }
  return index < size ? static_cast<int32_t>(index >> elementShift) : ~0;
}

int32_t copyMemory(const Object* from, int64_t fromOffset, Object* to, int64_t toOffset, int64_t size) {
  FaultScope scope(/*anySignal=*/false);
  if (SIPHON_HAS_FAULTED(scope)) return kRefused;
  moveBytes(placeOf(to, toOffset), placeOf(from, fromOffset), size);
  return 0;
}

int32_t copySwapMemory(const Object* from, int64_t fromOffset, Object* to, int64_t toOffset, int64_t size,
                       int64_t elementSize) {
  auto* swap = elementSize == 2   ? swapElements<int16_t>
               : elementSize == 4 ? swapElements<int32_t>
                                  : swapElements<int64_t>;
  auto copy = [=] {
    std::memmove(placeOf(to, toOffset), placeOf(from, fromOffset), size);
    swap(placeOf(to, toOffset), size);
  };
  return runCatchingBusError(copy) ? 0 : kRefused;
}

}  // namespace siphon::jit::routines
