#pragma once

#include "vm/object/method.h"
#include "vm/object/object.h"

namespace siphon {

/// Resolves a blank MemberName to a method whose holder is linked. The library asks for its name and type later.
void setMemberNameMethod(Object* memberName, Method& method);

}  // namespace siphon
