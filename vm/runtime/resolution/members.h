#pragma once

#include <string>

#include "vm/runtime/resolution.h"

namespace siphon {

/// `void java.lang.Object.wait(long)`, with the class that the query names.
std::string describeMethod(const MemberQuery& query);
/// Throws IncompatibleClassChangeError unless the method is static just if the call is.
Result<void> checkStaticness(Thread& thread, const MemberQuery& query, const Method& method, InvokeKind kind);

}  // namespace siphon
