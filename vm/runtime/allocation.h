#pragma once

#include <span>

#include "vm/base/result.h"
#include "vm/object/class.h"
#include "vm/thread/thread.h"

// These throw OutOfMemoryError and NegativeArraySizeException as the bytecodes do.
namespace siphon {

/// Neither initialises the class nor runs a constructor.
Result<Object*> newInstance(Thread& thread, Class& type);
/// The caller writes the first `filled` elements before the next safepoint, so they need not be zeroed.
Result<Array*> newArray(Thread& thread, Class& arrayClass, int32_t length, int32_t filled = 0);
/// For a valid length. Throws nothing.
Array* newArrayOrNull(Thread& thread, Class& arrayClass, int32_t length, int32_t filled = 0);
Result<Array*> newPrimitiveArray(Thread& thread, BasicType element, int32_t length);
Result<ObjectArray*> newObjectArray(Thread& thread, Class& element, int32_t length);
Result<Array*> newMultiArray(Thread& thread, Class& arrayClass, std::span<const int32_t> lengths);
/// Field by field, whatever its class. It is not registered for finalization.
Result<Object*> copyObject(Thread& thread, Handle<> object);
/// As Object.clone().
Result<Object*> cloneObject(Thread& thread, Handle<> object);
/// What Object.<init> does for a class with hasFinalizer.
Result<void> registerFinalizer(Thread& thread, Handle<> object);

}  // namespace siphon
