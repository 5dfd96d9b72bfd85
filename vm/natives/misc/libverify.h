#pragma once

#include "vm/base/result.h"
#include "vm/object/class.h"
#include "vm/runtime/loader/verifier_inquiry.h"
#include "vm/thread/thread.h"

namespace siphon {

/// The OldVerifier.
Result<void> runLibverify(Thread& thread, VerifierInquiry& inquiry);

}  // namespace siphon
