// The heap-dump reader, and jheap's analysis.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "tools/common/error.h"
#include "tools/jheap/analysis.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace siphon::tools;
  const File file(memfd_create("dump", 0));
  if (pwrite(file.descriptor(), data, size, 0) != static_cast<ssize_t>(size)) std::abort();
  try {
    Progress progress;
    const Heap heap(file, "dump", progress);
    analyse(heap, {.findings = 5, .wantsStrings = true, .wantsTree = true}, progress);
    analyse(heap, {.findings = 5, .className = "Link"}, progress);
    Report older = analyse(heap, {.wantsBaseline = true}, progress);
    std::erase_if(older.baseline, [](const auto& entry) { return entry.first % 3 != 0; });
    analyse(heap, {.findings = 5, .older = &older}, progress);
  } catch (const ToolError&) {
    return 0;  // A refusal is a good answer.
  }
  return 0;
}
