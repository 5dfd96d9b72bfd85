#pragma once

namespace siphon::cache {

/// Has linking skip the verifier for the classes that passed it in an earlier run.
void rememberVerification();

}  // namespace siphon::cache
