#pragma once

#include <cstdint>

#include "vm/object/object.h"

// C functions that compiled code calls with no anchor, so none collects, blocks or throws. They use AVX2, like it.
namespace siphon::jit::leaf {

/// Returned, with nothing done, for arguments that make the Java method throw.
inline constexpr int32_t kRefused = INT32_MIN;

int64_t nanoTime();
int64_t currentTimeMillis();

/// As System.arraycopy(). Returns 0, with nothing done, unless every check passes.
using CopyRoutine = int32_t(Array* from, int32_t fromIndex, Array* to, int32_t toIndex, int32_t length);
CopyRoutine copyArray;
/// For two arrays of one primitive type.
CopyRoutine* primitiveCopy(int elementShift);

int32_t bytesEqual(const Array* first, const Array* second);
int32_t compareLatin1(const Array* first, const Array* second);
int32_t hashLatin1(const Array* bytes);
int32_t indexOfByte(const Array* bytes, int32_t value, int32_t from);
int32_t indexOfBytes(const Array* bytes, int32_t count, const Array* wanted, int32_t wantedCount, int32_t from);
int32_t hasNegatives(const Array* bytes, int32_t from, int32_t length);
int32_t inflateBytes(const Array* bytes, int32_t from, Array* chars, int32_t to, int32_t length);
/// The length, or 0 if some char is not Latin-1.
int32_t compressChars(const Array* chars, int32_t from, Array* bytes, int32_t to, int32_t length);
/// As ArraysSupport.vectorizedMismatch().
int32_t mismatch(const Object* first, int64_t firstOffset, const Object* second, int64_t secondOffset, int32_t length,
                 int32_t elementShift);

}  // namespace siphon::jit::leaf
