#pragma once

#include "vm/object/class.h"
#include "vm/runtime/resolution.h"

namespace siphon {

/// The index of a kDirect target whose `interface` is the caller of an invokespecial, which fails in its own way.
inline constexpr uint32_t kCheckedForInvokespecial = 1;

/// As callTargetFor(), for a receiver that must also be an instance of `interface`: the method's holder or a subtype of
/// it. That is a class when invokevirtual calls a method that the class inherits from an interface.
const CallTarget& callTargetThrough(Class& interface, Method& method, InvokeKind kind);

}  // namespace siphon
