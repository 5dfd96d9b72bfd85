#pragma once

#include "vm/object/method.h"

namespace siphon {

/// Gives a JNI method an entry that calls its C function directly, if its signature allows one. Whatever is unusual
/// about a call, that entry leaves to the one it replaces, which all native methods share.
void useHotJniEntry(Method& method);

}  // namespace siphon
