#pragma once

#include <cstdint>

#include "vm/base/result.h"
#include "vm/object/class.h"
#include "vm/thread/thread.h"

namespace siphon {

/// Links an invokedynamic constant of LambdaMetafactory, StringConcatFactory or ObjectMethods with no method handles:
/// the target is a plain static method, in a hidden class that is written here. That saves a program millions of
/// bytecodes at its start.
///
/// Null for any other site, and for one that is unusual or wrong. The library then links it, or reports the error.
Result<const CallTarget*> linkKnownCallSite(Thread& thread, Class& from, uint16_t index);

}  // namespace siphon
