#pragma once

#include "vm/object/field.h"
#include "vm/thread/thread.h"

// Test libraries write static final fields through Unsafe or JNI, and count on the methods that read them being too
// cold to be compiled. Cached code runs from a method's first call, so Siphon notices such fields.
namespace siphon {

/// The program has gained a way to write the field. If it is static and final, no code takes it for a constant from
/// here on. Objects may move.
void noteMayBePatched(Thread& thread, const Field& field);
bool mayBePatched(const Field& field);

}  // namespace siphon
