#pragma once

namespace siphon {

/// For -XX:+VerifyHeap, at a safepoint: checks every header, field, root and card, and aborts at the first that is
/// wrong. Then overwrites what the last collection has vacated, so that using a stale pointer fails at once.
void verifyHeap(const char* when);

}  // namespace siphon
