#pragma once

#include <string>

#include "vm/object/method.h"

namespace siphon {

/// What the instruction at `bci` could not do, and which expression was null (JEP 358), in HotSpot's words:
/// `Cannot read field "next" because "this.head" is null`. Empty if the instruction dereferences nothing, as when the
/// program has made the exception itself.
std::string describeNullPointer(const Method& method, int bci);

}  // namespace siphon
