#pragma once

#include <cstdint>

#include "vm/thread/thread.h"

// What compiled code calls through Stubs::callRuntime and callRuntimeClobbering. Arguments and results are slots.
namespace siphon::jit {

using RuntimeFunction = Value (*)(Thread& thread, Value first, Value second, Value third);

namespace runtime {

Value poll(Thread& thread, Value, Value, Value);
Value lock(Thread& thread, Value object, Value, Value);
Value unlock(Thread& thread, Value object, Value, Value);
/// Stores into what these two return need no card mark until the next safepoint, if it is small.
Value newInstance(Thread& thread, Value type, Value, Value);
Value newArray(Thread& thread, Value type, Value length, Value);
/// Of a primitive type. Its first `filled` elements, if it has that many, may be anything.
Value newArrayToFill(Thread& thread, Value type, Value length, Value filled);
Value newMultiArray(Thread& thread, Value type, Value lengths, Value);
Value initializeClass(Thread& thread, Value type, Value, Value);

// For sites that were not linked when they were compiled.

/// Returns the first word of the site.
Value linkSite(Thread& thread, Value method, Value bci, Value);
/// Returns the Field, and initialises the class of a static one.
Value linkField(Thread& thread, Value method, Value bci, Value);
/// Returns the class. A test of null links nothing, and gets Object.
Value linkClass(Thread& thread, Value method, Value bci, Value tested);

}  // namespace runtime

/// Up to this many bytes, a fresh object's stores need no card marks.
inline constexpr size_t kSmallObjectSize = 512;

}  // namespace siphon::jit
