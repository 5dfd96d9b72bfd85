// The reader of lib/modules.
#include "formats/archive/jimage.h"

#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace siphon;
  fuzz::fileContent = fuzz::asText(data, size);
  std::string error;
  const std::optional<archive::JImage> image = archive::JImage::open("", error);
  fuzz::require(image.has_value() == error.empty(), "a refusal has a reason");
  if (!image) return 0;
  std::vector<uint8_t> buffer;
  for (uint32_t index = 0; index < image->resourceCount(); index++) {
    const archive::JImage::Resource resource = image->resourceAt(index);
    if (const auto found = image->find(resource.module, resource.name())) {
      fuzz::require(found->module == resource.module && found->name() == resource.name(), "find gives what is asked");
    }
    if (const std::optional<archive::Bytes> bytes = image->read(resource, buffer)) {
      fuzz::require(bytes->size() == resource.size, "a resource has its stated size");
      fuzz::touch(*bytes);
    }
    fuzz::touch(image->moduleOfPackage(resource.parent));
  }
  image->findClass("java.base", "java/lang/Object");
  return 0;
}
