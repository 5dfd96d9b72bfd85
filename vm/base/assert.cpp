#include "vm/base/assert.h"

#include <cstdio>
#include <cstdlib>

#include "vm/base/crash_notes.h"
#include "vm/base/print.h"

namespace siphon {

void fatalError(std::string_view message) {
  printTo(stderr, "Siphon: internal error: {}\n", message);
  fatalMessage = message;
  std::abort();
}

void checkFailed(const char* condition, const char* file, int line) { fatal("{}:{}: {}", file, line, condition); }

}  // namespace siphon
