#pragma once

#include "vm/base/result.h"
#include "vm/object/class.h"
#include "vm/thread/thread.h"

namespace siphon {

/// The OldVerifier.
Result<void> runLibverify(Thread& thread, Class& type);

}  // namespace siphon
