// The zip reader, and javap's reading of manifests and multi-release jars.
#include "formats/archive/zip_file.h"
#include "tests/fuzz/target.h"
#include "tools/common/error.h"
#include "tools/javap/containers.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace siphon;
  fuzz::fileContent = fuzz::asText(data, size);
  std::string error;
  const std::optional<archive::ZipFile> zip = archive::ZipFile::open("", error);
  fuzz::require(zip.has_value() == error.empty(), "a refusal has a reason");
  if (!zip) return 0;
  std::vector<uint8_t> buffer;
  for (const archive::ZipFile::Entry& entry : zip->entries()) {
    fuzz::require(zip->find(entry.name)->name == entry.name, "each entry is found by its name");
    entry.modifiedMillis();
    if (const std::optional<archive::Bytes> bytes = zip->read(entry, buffer)) {
      fuzz::require(bytes->size() == entry.size, "an entry has its stated size");
      fuzz::touch(*bytes);
    }
  }
  try {
    const auto jar = tools::javap::openContainer("/proc/self/exe", 11);  // Any file that exists.
    jar->manifestValue("Class-Path");
    jar->read("A.class");
  } catch (const tools::ToolError&) {
    return 0;  // A refusal is a good answer.
  }
  return 0;
}
