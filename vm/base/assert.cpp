#include "vm/base/assert.h"

#include <cstdio>
#include <cstdlib>

namespace siphon {

void fatalError(std::string_view message) {
  fmt::print(stderr, "Siphon: internal error: {}\n", message);
  std::abort();
}

void checkFailed(const char* condition, const char* file, int line) { fatal("{}:{}: {}", file, line, condition); }

}  // namespace siphon
