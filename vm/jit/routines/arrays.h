#pragma once

#include "vm/jit/routines/routine.h"

namespace siphon::jit::routines {

/// As System.arraycopy().
using CopyRoutine = int32_t(Array* from, int32_t fromIndex, Array* to, int32_t toIndex, int32_t length);
/// For two arrays of that element that need no store check; for any two objects if it is kInvalid.
CopyRoutine* copyRoutineFor(BasicType element);
/// The same into a new primitive array, which is all zeros if it refuses.
CopyRoutine* fillingRoutineFor(BasicType element);

/// For Object.clone(): between two instances of one class.
int32_t copyFields(const Object* from, Object* to);

int32_t fillBytes(Array* bytes, int32_t value);
int32_t fillByteRange(Array* bytes, int32_t from, int32_t to, int32_t value);
int32_t fillObjects(Array* objects, Object* value);
int32_t fillObjectRange(Array* objects, int32_t from, int32_t to, Object* value);

/// As Arrays.hashCode() or, for an unsigned Element, as String.hashCode() over a string's bytes.
template <typename Element>
int32_t polynomialHash(const Array* array);

/// The index of the first byte that differs, or `size`.
size_t firstDifference(const uint8_t* first, const uint8_t* second, size_t size);
/// As ArraysSupport.vectorizedMismatch().
int32_t mismatch(const Object* first, int64_t firstOffset, const Object* second, int64_t secondOffset, int32_t length,
                 int32_t elementShift);
/// As Unsafe.copyMemory0() and copySwapMemory0().
int32_t copyMemory(const Object* from, int64_t fromOffset, Object* to, int64_t toOffset, int64_t size);
int32_t copySwapMemory(const Object* from, int64_t fromOffset, Object* to, int64_t toOffset, int64_t size,
                       int64_t elementSize);

}  // namespace siphon::jit::routines
