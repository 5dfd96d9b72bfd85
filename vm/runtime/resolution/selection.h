#pragma once

#include "vm/base/result.h"
#include "vm/runtime/resolution/member_lookup.h"
#include "vm/thread/thread.h"

namespace siphon {

/// The IncompatibleClassChangeError for methods that haveConflict().
Thrown throwConflictingDefaults(Thread& thread, const InterfaceMethods& methods);

}  // namespace siphon
