// javap's listing, which is made of class files that no format check has seen.
#include "tests/fuzz/target.h"
#include "tools/common/error.h"
#include "tools/javap/printers.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace siphon::tools::javap;
  const siphon::classfile::ClassFile file = siphon::classfile::parseClassFile({data, size});
  if (file.stoppedIn <= siphon::classfile::Section::kHeader) return 0;
  const bool verbose = file.minorVersion % 2 == 0;
  const Options options{Access::kPrivate, verbose, true, true, true, true};
  Page page;
  Listing listing(file, options, page);
  try {
    printClass(listing);
  } catch (const siphon::tools::ToolError&) {
    return 0;  // A refusal is a good answer.
  }
  return 0;
}
