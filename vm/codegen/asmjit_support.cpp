// Debian's libasmjit.a has these three in an object file that cannot go into a shared library. Defining them here keeps
// the linker from taking that file.
#include <asmjit/core.h>

#include <cstdio>

#include "vm/base/assert.h"

const char* asmjit::DebugUtils::errorAsString(Error /*error*/) noexcept { return "cannot encode"; }

void asmjit::DebugUtils::debugOutput(const char* str) noexcept { std::fputs(str, stderr); }

void asmjit::DebugUtils::assertionFailed(const char* file, int line, const char* msg) noexcept {
  siphon::checkFailed(msg, file, line);
}
