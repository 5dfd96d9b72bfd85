#pragma once

#include "vm/base/result.h"
#include "vm/runtime/loader/verifier_inquiry.h"
#include "vm/thread/thread.h"

namespace siphon {

/// Runs the JDK's type-inferring verifier, libverify, on a class older than version 51 whose methods need no stack
/// maps. Throws VerifyError, ClassFormatError, or what loading another class throws. natives/ supplies it.
using OldVerifier = Result<void> (*)(Thread& thread, VerifierInquiry& inquiry);
inline constinit OldVerifier verifyByInference = nullptr;

}  // namespace siphon
