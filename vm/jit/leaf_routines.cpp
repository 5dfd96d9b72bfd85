#include "vm/jit/leaf_routines.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "vm/base/clock.h"
#include "vm/runtime/array_copy.h"

#define SIPHON_VECTORIZED __attribute__((target("avx2,bmi2")))

namespace siphon::jit::leaf {
namespace {

using Bytes16 = uint8_t __attribute__((vector_size(16)));
using Chars16 = uint16_t __attribute__((vector_size(32)));
using Bytes8 = uint8_t __attribute__((vector_size(8)));
using Words8 = uint32_t __attribute__((vector_size(32)));

template <typename T>
[[gnu::always_inline]] inline void load(T& value, const void* address) {
  std::memcpy(&value, address, sizeof(T));
}

uint64_t wordAt(const uint8_t* address) {
  uint64_t word = 0;
  load(word, address);
  return word;
}

bool holdsRange(const Array* array, int32_t from, int32_t length) {
  return array != nullptr && (from | length) >= 0 && from <= array->length() - length;
}

/// The index of the first byte that differs, or `size`.
size_t firstDifference(const uint8_t* first, const uint8_t* second, size_t size) {
  size_t index = 0;
  for (; index + 8 <= size; index += 8) {
    if (uint64_t bits = wordAt(first + index) ^ wordAt(second + index)) return index + std::countr_zero(bits) / 8;
  }
  while (index < size && first[index] == second[index]) index++;
  return index;
}

template <int kShift>
int32_t copyPrimitives(Array* from, int32_t fromIndex, Array* to, int32_t toIndex, int32_t length) {
  if (!holdsRange(from, fromIndex, length) || !holdsRange(to, toIndex, length)) return 0;
  std::memmove(to->data<uint8_t>() + (int64_t{toIndex} << kShift),
               from->data<uint8_t>() + (int64_t{fromIndex} << kShift), int64_t{length} << kShift);
  return 1;
}

}  // namespace

int64_t nanoTime() { return monotonicNanos(); }
int64_t currentTimeMillis() { return wallClockMillis(); }

int32_t copyArray(Array* from, int32_t fromIndex, Array* to, int32_t toIndex, int32_t length) {
  return tryArrayCopy(from, fromIndex, to, toIndex, length) ? 1 : 0;
}

CopyRoutine* primitiveCopy(int elementShift) {
  constexpr CopyRoutine* kByShift[] = {copyPrimitives<0>, copyPrimitives<1>, copyPrimitives<2>, copyPrimitives<3>};
  return kByShift[elementShift];
}

int32_t bytesEqual(const Array* first, const Array* second) {
  if (first == nullptr || second == nullptr) return kRefused;
  int32_t length = first->length();
  if (length != second->length()) return 0;
  if (length > 32) return std::memcmp(first->data<void>(), second->data<void>(), length) == 0 ? 1 : 0;
  // An array is padded with zeros to whole words.
  for (int32_t i = 0; i < length; i += 8) {
    if (wordAt(first->data<uint8_t>() + i) != wordAt(second->data<uint8_t>() + i)) return 0;
  }
  return 1;
}

int32_t compareLatin1(const Array* first, const Array* second) {
  if (first == nullptr || second == nullptr) return kRefused;
  size_t common = std::min(first->length(), second->length());
  size_t index = firstDifference(first->data<uint8_t>(), second->data<uint8_t>(), common);
  return index < common ? first->data<uint8_t>()[index] - second->data<uint8_t>()[index]
                        : first->length() - second->length();
}

SIPHON_VECTORIZED int32_t hashLatin1(const Array* bytes) {
  if (bytes == nullptr) return kRefused;
  constexpr auto kPowers = [] {
    std::array<uint32_t, 9> powers{1};
    for (size_t i = 1; i < powers.size(); i++) powers[i] = 31 * powers[i - 1];
    return powers;
  }();
  const uint8_t* next = bytes->data<uint8_t>();
  const uint8_t* end = next + bytes->length();
  uint32_t hash = 0;
  if (end - next >= 16) {
    Words8 lanes{};
    for (Bytes8 group; end - next >= 8; next += 8) {
      load(group, next);
      lanes = lanes * kPowers[8] + __builtin_convertvector(group, Words8);
    }
    for (int i = 0; i < 8; i++) hash += lanes[i] * kPowers[7 - i];
  }
  for (; next != end; next++) hash = 31 * hash + *next;
  return static_cast<int32_t>(hash);  // If that is kRefused, the Java method finds it again.
}

int32_t indexOfByte(const Array* bytes, int32_t value, int32_t from) {
  if (!holdsRange(bytes, from, 0) || value >> 8 != 0) return kRefused;
  const auto* found =
      static_cast<const uint8_t*>(std::memchr(bytes->data<uint8_t>() + from, value, bytes->length() - from));
  return found != nullptr ? static_cast<int32_t>(found - bytes->data<uint8_t>()) : -1;
}

int32_t indexOfBytes(const Array* bytes, int32_t count, const Array* wanted, int32_t wantedCount, int32_t from) {
  if (!holdsRange(bytes, from, count - from) || !holdsRange(wanted, 0, wantedCount) || wantedCount == 0)
    return kRefused;
  const uint8_t* start = bytes->data<uint8_t>();
  const uint8_t* last = start + count - wantedCount;
  for (const uint8_t* next = start + from; next <= last; next++) {
    next = static_cast<const uint8_t*>(std::memchr(next, wanted->data<uint8_t>()[0], last - next + 1));
    if (next == nullptr) break;
    if (firstDifference(next, wanted->data<uint8_t>(), wantedCount) == static_cast<size_t>(wantedCount)) {
      return static_cast<int32_t>(next - start);
    }
  }
  return -1;
}

int32_t hasNegatives(const Array* bytes, int32_t from, int32_t length) {
  if (!holdsRange(bytes, from, length)) return kRefused;
  constexpr uint64_t kSignBits = 0x8080808080808080;
  const uint8_t* next = bytes->data<uint8_t>() + from;
  const uint8_t* end = next + length;
  uint64_t bits = 0;
  for (; end - next >= 8 && (bits & kSignBits) == 0; next += 8) bits |= wordAt(next);
  for (; next != end && (bits & kSignBits) == 0; next++) bits |= *next;
  return (bits & kSignBits) != 0 ? 1 : 0;
}

SIPHON_VECTORIZED int32_t inflateBytes(const Array* bytes, int32_t from, Array* chars, int32_t to, int32_t length) {
  if (!holdsRange(bytes, from, length) || !holdsRange(chars, to, length)) return kRefused;
  const uint8_t* source = bytes->data<uint8_t>() + from;
  uint16_t* target = chars->data<uint16_t>() + to;
  int32_t i = 0;
  for (Bytes16 group; i + 16 <= length; i += 16) {
    load(group, source + i);
    auto wide = __builtin_convertvector(group, Chars16);
    std::memcpy(target + i, &wide, sizeof(wide));
  }
  for (; i < length; i++) target[i] = source[i];
  return 0;
}

SIPHON_VECTORIZED int32_t compressChars(const Array* chars, int32_t from, Array* bytes, int32_t to, int32_t length) {
  if (!holdsRange(chars, from, length) || !holdsRange(bytes, to, length)) return kRefused;
  const uint16_t* source = chars->data<uint16_t>() + from;
  uint8_t* target = bytes->data<uint8_t>() + to;
  int32_t i = 0;
  for (Chars16 group; i + 16 <= length; i += 16) {
    load(group, source + i);
    uint64_t words[4];
    load(words, &group);
    if (((words[0] | words[1] | words[2] | words[3]) & 0xFF00FF00FF00FF00) != 0) break;
    auto narrow = __builtin_convertvector(group, Bytes16);
    std::memcpy(target + i, &narrow, sizeof(narrow));
  }
  for (; i < length; i++) {
    if (source[i] > UINT8_MAX) return 0;
    target[i] = static_cast<uint8_t>(source[i]);
  }
  return length;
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

}  // namespace siphon::jit::leaf
