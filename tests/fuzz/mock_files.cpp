// Replaces mapped_file.cpp. No real file is opened, and the bytes are on the heap, where ASan knows their bounds.
#include <algorithm>

#include "formats/archive/mapped_file.h"
#include "tests/fuzz/target.h"

namespace siphon::archive {

void MappedFile::Unmap::operator()(uint8_t* start) const { delete[] start; }

std::optional<MappedFile> MappedFile::open(const std::string& /*path*/, std::string& /*error*/, void* /*address*/) {
  auto* copy = new uint8_t[fuzz::fileContent.size()];
  std::copy(fuzz::fileContent.begin(), fuzz::fileContent.end(), copy);
  return MappedFile(copy, fuzz::fileContent.size(), 0);
}

}  // namespace siphon::archive
